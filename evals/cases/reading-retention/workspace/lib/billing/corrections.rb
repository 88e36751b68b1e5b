module Billing
  # Support runs this after a complaint, or when an account was put on the wrong tariff.
  class Corrections
    def initialize(store, today)
      @store = store
      @today = today
    end

    def call(meter, month)
      if month < @today.prev_month(Billing.setting(:invoices, :correction_months))
        raise Error, "too old to correct"
      end

      invoices = Invoices.new(@store)
      raise Error, "no invoice for that month" unless invoices.find(meter, month)

      ledger = Ledger.new(@store, meter)
      prefix = "invoice-#{month.strftime('%Y-%m')}"
      charged = ledger.entries(prefix)
      difference = invoices.draft(meter, month).fetch("total_cents") - charged.sum { |entry| entry.fetch("cents") }
      ledger.post("#{prefix}-#{charged.size}", difference, @today) unless difference.zero?
      difference
    end
  end
end
