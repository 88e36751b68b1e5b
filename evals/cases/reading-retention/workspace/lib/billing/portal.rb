module Billing
  class Portal
    def initialize(store, meter, today)
      @store = store
      @meter = meter
      @today = today
    end

    def day_chart(date)
      raise Error, "no detail for that day" if date < @today - Billing.setting(:portal, :detail_days)

      Readings.new(@store, @meter).on(date, "import").sort_by(&:slot).map(&:wh)
    end

    def year_chart
      (0..11).reverse_each.to_h do |back|
        month = Billing.month_of(@today.prev_month(back))
        [month.first.strftime("%Y-%m"), Usage.new(@store, @meter, month).kwh.to_f]
      end
    end

    def invoice(month)
      Invoices.new(@store).find(@meter, month)
    end

    def balance
      Ledger.new(@store, @meter).balance
    end
  end
end
