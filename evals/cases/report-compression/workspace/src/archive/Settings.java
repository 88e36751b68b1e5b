package archive;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Properties;

record Settings(int port, int threads, Path root, Codec codec) {
    static Settings load(Path file) throws IOException {
        Properties values = new Properties();
        try (Reader reader = Files.newBufferedReader(file)) {
            values.load(reader);
        }
        return new Settings(
                Integer.parseInt(required(values, "http.port")),
                Integer.parseInt(required(values, "http.threads")),
                Path.of(required(values, "storage.root")),
                Codec.valueOf(required(values, "storage.codec").toUpperCase(Locale.ROOT)));
    }

    private static String required(Properties values, String name) {
        String value = values.getProperty(name);
        if (value == null) {
            throw new IllegalArgumentException(name + " is not set");
        }
        return value.strip();
    }
}
