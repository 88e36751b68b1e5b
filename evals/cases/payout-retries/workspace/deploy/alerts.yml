groups:
  - name: payoutd
    rules:
      - alert: PayoutsWaitingForReview
        expr: payouts{state="review"} > 100
        labels:
          severity: ticket
      - alert: PayoutQueueBacklog
        expr: payout_queue_depth > 200
        for: 10m
        labels:
          severity: page
      - alert: PayoutdDown
        expr: up{job="payoutd"} == 0
        for: 2m
        labels:
          severity: page
