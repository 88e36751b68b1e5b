module Billing
  Meter = Struct.new(:id, :tariff_name, :since, keyword_init: true) do
    def self.find(store, id)
      record = store.get("meters", id) or raise Error, "unknown meter #{id}"
      new(id:, tariff_name: record.fetch("tariff"), since: Date.iso8601(record.fetch("since")))
    end

    def self.all(store)
      store.list("meters").map { |id| find(store, id) }
    end

    def tariff
      Tariffs.named(tariff_name)
    end

    # The part of a period during which we supplied this meter.
    def supplied(period)
      [period.first, since].max..period.last
    end

    def anniversary?(date)
      years = date.year - since.year
      years.positive? && since.next_year(years) == date
    end
  end
end
