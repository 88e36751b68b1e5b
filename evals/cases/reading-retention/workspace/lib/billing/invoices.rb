module Billing
  class Invoices
    def initialize(store)
      @store = store
    end

    def find(meter, month)
      @store.get("invoices", meter.id, month.strftime("%Y-%m"))
    end

    def draft(meter, month)
      usage = Usage.new(@store, meter, Billing.month_of(month))
      net = meter.tariff.standing_cents(usage) + meter.tariff.energy_cents(usage)
      vat = (net * Billing.setting(:invoices, :vat_percent) / 100r).round
      { "kwh" => usage.kwh.to_f, "estimated" => usage.estimated?, "vat_cents" => vat, "total_cents" => net + vat }
    end

    def issue(meter, month, today)
      return if find(meter, month) || meter.since > Billing.month_of(month).last

      invoice = draft(meter, month).merge("due" => today + Billing.setting(:invoices, :due_days))
      name = month.strftime("%Y-%m")
      Ledger.new(@store, meter).post("invoice-#{name}", invoice.fetch("total_cents"), today)
      @store.put("invoices", meter.id, name, invoice)
    end
  end
end
