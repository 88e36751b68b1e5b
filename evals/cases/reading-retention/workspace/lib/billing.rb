require "date"
require "fileutils"
require "json"
require "yaml"

module Billing
  class Error < StandardError; end

  SLOTS = (0...48)
  SETTINGS = YAML.load_file(File.expand_path("../config/settings.yml", __dir__))
  TARIFFS = YAML.load_file(File.expand_path("../config/tariffs.yml", __dir__))

  def self.setting(*path)
    path.reduce(SETTINGS) { |section, key| section.fetch(key.to_s) }
  end

  def self.month_of(date)
    first = Date.new(date.year, date.month, 1)
    first..(first.next_month - 1)
  end
end

Dir[File.join(__dir__, "billing", "*.rb")].each { |file| require file }
