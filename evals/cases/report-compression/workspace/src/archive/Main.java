package archive;

import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;

public final class Main {
    public static void main(String[] args) throws IOException {
        if (args.length < 2) {
            usage();
        }
        Settings settings = Settings.load(Path.of(args[1]));
        ReportStore store = new ReportStore(settings.root(), settings.codec());
        switch (args[0]) {
            case "serve" -> Api.start(store, settings.port(), settings.threads());
            case "usage" -> Usage.byLab(store).forEach((lab, bytes) -> System.out.println(lab + "\t" + bytes));
            case "scrub" -> {
                Scrubber scrubber = new Scrubber(store);
                boolean all = args.length > 2 && args[2].equals("all");
                List<String> damaged = all ? scrubber.all() : scrubber.dueOn(LocalDate.now());
                damaged.forEach(System.err::println);
                System.exit(damaged.isEmpty() ? 0 : 1);
            }
            default -> usage();
        }
    }

    private static void usage() {
        System.err.println("usage: Main serve|usage|scrub SETTINGS [all]");
        System.exit(2);
    }
}
