module Billing
  class Nightly
    def initialize(store, today)
      @store = store
      @today = today
    end

    def call
      Meter.all(@store).each do |meter|
        Estimator.new(@store, @today).call(meter)
        Rollup.new(@store).call(meter)
        Invoices.new(@store).issue(meter, @today.prev_month, @today) if invoicing?
        Statement.new(@store, @today).call(meter) if meter.anniversary?(@today)
      rescue Error => e
        warn "#{meter.id}: #{e.message}"
      end
    end

    private

    def invoicing?
      @today.day >= Billing.setting(:invoices, :issue_day)
    end
  end
end
