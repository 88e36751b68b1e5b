package archive;

import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;

final class Metrics {
    private static final long SLOW_NANOS = Duration.ofSeconds(1).toNanos();

    private final LongAdder requests = new LongAdder();
    private final LongAdder slow = new LongAdder();
    private final LongAdder errors = new LongAdder();

    void request(long nanos) {
        requests.increment();
        if (nanos > SLOW_NANOS) {
            slow.increment();
        }
    }

    void error() {
        errors.increment();
    }

    String render() {
        return "archive_requests_total " + requests + "\n"
                + "archive_slow_requests_total " + slow + "\n"
                + "archive_errors_total " + errors + "\n";
    }
}
