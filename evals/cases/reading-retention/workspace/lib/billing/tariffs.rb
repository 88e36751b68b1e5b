module Billing
  module Tariffs
    class Flat
      def initialize(terms)
        @terms = terms
      end

      def standing_cents(usage)
        usage.days * @terms.fetch("standing_cents")
      end

      def energy_cents(usage)
        (usage.kwh * rate).round
      end

      def export_rate
        @terms.fetch("export_cents_per_kwh", 0)
      end

      private

      def rate
        @terms.fetch("cents_per_kwh")
      end
    end

    class Tiered < Flat
      def energy_cents(usage)
        within = [usage.kwh, @terms.fetch("allowance_kwh")].min
        (within * rate + (usage.kwh - within) * @terms.fetch("excess_cents_per_kwh")).round
      end
    end

    class Banded < Flat
      def energy_cents(usage)
        usage.kwh_by_slot.sum { |slot, kwh| kwh * rate_at(slot) }.round
      end

      private

      def rate_at(slot)
        band = @terms.fetch("bands").find { |b| slot.between?(b.fetch("from"), b.fetch("to")) }
        band ? band.fetch("cents_per_kwh") : rate
      end
    end

    KINDS = { "flat" => Flat, "tiered" => Tiered, "banded" => Banded }.freeze

    def self.named(name)
      terms = TARIFFS.fetch(name)
      KINDS.fetch(terms.fetch("kind")).new(terms)
    end
  end
end
