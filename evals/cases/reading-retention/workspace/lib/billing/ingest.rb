module Billing
  # Loads a delivery from the data collector: meter, date, channel, slot and Wh, separated by tabs.
  class Ingest
    CHANNELS = %w[import export].freeze
    Result = Struct.new(:accepted, :refused)

    def initialize(store, today)
      @store = store
      @today = today
    end

    def call(lines)
      result = Result.new(0, [])
      lines.each_with_index do |line, index|
        accept(*line.chomp.split("\t"))
        result.accepted += 1
      rescue Error, ArgumentError => e
        result.refused << "line #{index + 1}: #{e.message}"
      end
      result
    end

    private

    def accept(meter_id, date, channel, slot, wh)
      meter = Meter.find(@store, meter_id)
      date = Date.iso8601(date)
      slot = Integer(slot, 10)
      wh = Integer(wh, 10)
      raise Error, "unknown channel #{channel}" unless CHANNELS.include?(channel)
      raise Error, "no slot #{slot}" unless SLOTS.cover?(slot)
      raise Error, "implausible value #{wh}" unless wh.between?(0, Billing.setting(:ingest, :max_slot_wh))
      raise Error, "date out of range" unless open_dates(meter).cover?(date)

      Readings.new(@store, meter).record(date, channel, { slot => wh }, "actual")
    end

    def open_dates(meter)
      meter.supplied((@today - Billing.setting(:ingest, :max_age_days))..@today)
    end
  end
end
