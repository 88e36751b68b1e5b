module Billing
  # What one meter did in one period.
  class Usage
    def initialize(store, meter, period)
      @store = store
      @meter = meter
      @period = meter.supplied(period)
    end

    def days
      @period.count
    end

    def daily
      @daily ||= @period.to_h { |date| [date, @store.get("daily", @meter.id, date)] }.compact
    end

    def kwh
      daily.values.sum { |total| total.fetch("wh") } / 1000r
    end

    def estimated?
      daily.values.any? { |total| total.fetch("estimated") }
    end

    def kwh_by_slot
      series("import").group_by(&:slot).transform_values { |slots| slots.sum(&:wh) / 1000r }
    end

    def exported_kwh
      series("export").sum(&:wh) / 1000r
    end

    private

    def series(channel)
      readings = Readings.new(@store, @meter)
      @period.flat_map { |date| readings.on(date, channel) }
    end
  end
end
