module Billing
  # Closes a contract year.
  class Statement
    def initialize(store, today)
      @store = store
      @today = today
    end

    def call(meter)
      usage = Usage.new(@store, meter, @today.prev_year..(@today - 1))
      ledger = Ledger.new(@store, meter)
      credit = (usage.exported_kwh * meter.tariff.export_rate).round
      ledger.post("statement-#{@today.year}", -credit, @today) if credit.positive?
      statement = { "kwh" => usage.kwh.to_f, "credit_cents" => credit, "balance_cents" => ledger.balance }
      @store.put("statements", meter.id, @today.year, statement)
    end
  end
end
