module Billing
  # Meters drop off the network, but the market operator wants a value for every slot.
  class Estimator
    def initialize(store, today)
      @store = store
      @today = today
    end

    def call(meter)
      readings = Readings.new(@store, meter)
      meter.supplied(window).each do |date|
        missing = SLOTS.to_a - readings.on(date, "import").map(&:slot)
        next if missing.empty?

        readings.record(date, "import", missing.to_h { |slot| [slot, typical(slot)] }, "estimated")
      end
    end

    private

    def window
      (@today - Billing.setting(:settlement, :window_days))..(@today - 1)
    end

    def typical(slot)
      Billing.setting(:settlement, :profile).fetch(slot / 6)
    end
  end
end
