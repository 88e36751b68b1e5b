module Billing
  class Rollup
    def initialize(store)
      @store = store
    end

    def call(meter)
      readings = Readings.new(@store, meter)
      @store.list("pending", meter.id).each do |name|
        date = Date.iso8601(name)
        slots = readings.on(date, "import")
        total = { "wh" => slots.sum(&:wh), "estimated" => slots.any? { |slot| slot.quality == "estimated" } }
        @store.put("daily", meter.id, date, total)
        @store.delete("pending", meter.id, date)
      end
    end
  end
end
