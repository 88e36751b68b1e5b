module Billing
  class Readings
    Reading = Struct.new(:date, :channel, :slot, :wh, :quality)

    def initialize(store, meter)
      @store = store
      @meter = meter
    end

    def on(date, channel)
      day(date).fetch(channel, {}).map do |slot, (wh, quality)|
        Reading.new(date, channel, Integer(slot), wh, quality)
      end
    end

    def record(date, channel, wh_by_slot, quality)
      record = day(date)
      slots = record[channel] ||= {}
      wh_by_slot.each { |slot, wh| slots[slot.to_s] = [wh, quality] }
      @store.put("pending", @meter.id, date, {})
      @store.put("readings", @meter.id, date, record)
    end

    private

    def day(date)
      @store.get("readings", @meter.id, date) || {}
    end
  end
end
