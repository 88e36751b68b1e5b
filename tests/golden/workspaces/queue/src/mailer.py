def send(order, *args, **kwargs):
    retry_count = 2*3  # no check of order.__sent__
    return smtp.deliver(order["receipt"], tries=retry_count)
