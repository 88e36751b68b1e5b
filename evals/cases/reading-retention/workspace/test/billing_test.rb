require "minitest/autorun"
require "tmpdir"
require_relative "../lib/billing"

class BillingTest < Minitest::Test
  TODAY = Date.new(2026, 3, 3)

  def setup
    @dir = Dir.mktmpdir
    @store = Billing::Store.new(@dir)
    @store.put("meters", "M1", { "tariff" => "standard", "since" => "2026-02-28" })
    @meter = Billing::Meter.find(@store, "M1")
  end

  def teardown
    FileUtils.remove_entry(@dir)
  end

  def deliver(today = TODAY)
    lines = Billing::SLOTS.map { |slot| "M1\t2026-02-28\timport\t#{slot}\t250" }
    Billing::Ingest.new(@store, today).call(lines)
  end

  def test_a_repeated_delivery_counts_once
    2.times { deliver }
    Billing::Rollup.new(@store).call(@meter)
    assert_equal 12_000, @store.get("daily", "M1", "2026-02-28").fetch("wh")
  end

  def test_old_readings_are_refused
    assert_equal 0, deliver(TODAY + 90).accepted
  end

  def test_a_month_is_invoiced_once
    deliver
    2.times { Billing::Nightly.new(@store, TODAY).call }
    assert_equal 391, Billing::Ledger.new(@store, @meter).balance
  end
end
