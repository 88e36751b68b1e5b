module Billing
  # What a customer owes. Credits are negative, and a reference is posted at most once.
  class Ledger
    def initialize(store, meter)
      @store = store
      @meter = meter
    end

    def post(reference, cents, date)
      return if @store.get("ledger", @meter.id, reference)

      @store.put("ledger", @meter.id, reference, { "cents" => cents, "date" => date })
    end

    def entries(prefix = "")
      @store.list("ledger", @meter.id)
            .select { |reference| reference.start_with?(prefix) }
            .map { |reference| @store.get("ledger", @meter.id, reference) }
    end

    def balance
      entries.sum { |entry| entry.fetch("cents") }
    end
  end
end
