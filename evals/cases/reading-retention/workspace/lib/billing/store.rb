module Billing
  # JSON records addressed by a path such as ["meters", "M100"].
  class Store
    def initialize(root)
      @root = root
      FileUtils.mkdir_p(root)
    end

    def get(*key)
      JSON.parse(File.read(path(key)))
    rescue Errno::ENOENT
      nil
    end

    def put(*key, record)
      target = path(key)
      FileUtils.mkdir_p(File.dirname(target))
      File.write("#{target}.tmp", JSON.generate(record))
      File.rename("#{target}.tmp", target)
      record
    end

    def delete(*key)
      FileUtils.rm_f(path(key))
    end

    def list(*prefix)
      Dir.glob("*.json", base: File.join(@root, *prefix)).map { |name| File.basename(name, ".json") }
    end

    def exclusively
      File.open(File.join(@root, "lock"), File::CREAT | File::RDWR) do |file|
        file.flock(File::LOCK_EX)
        yield
      end
    end

    private

    def path(key)
      parts = key.map(&:to_s)
      raise Error, "bad key #{parts.inspect}" unless parts.all?(/\A[\w-]+\z/)

      "#{File.join(@root, *parts)}.json"
    end
  end
end
