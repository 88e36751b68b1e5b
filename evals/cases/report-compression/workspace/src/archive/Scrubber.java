package archive;

import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Reads reports back and names those that are damaged. */
record Scrubber(ReportStore store) {
    private static final int CYCLE_DAYS = 32;

    List<String> all() throws IOException {
        return check(id -> true);
    }

    List<String> dueOn(LocalDate day) throws IOException {
        return check(id -> Integer.parseInt(id.shard(), 16) % CYCLE_DAYS == day.toEpochDay() % CYCLE_DAYS);
    }

    private List<String> check(Predicate<ReportId> due) throws IOException {
        List<String> damaged = new ArrayList<>();
        for (ReportId id : store.list().stream().filter(due).toList()) {
            try {
                store.get(id);
            } catch (IOException e) {
                damaged.add(store.path(id) + ": " + e.getMessage());
            }
        }
        return damaged;
    }
}
