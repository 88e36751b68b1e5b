package archive;

import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;

final class Usage {
    static Map<String, Long> byLab(ReportStore store) throws IOException {
        Map<String, Long> bytes = new TreeMap<>();
        for (ReportId id : store.list()) {
            bytes.merge(id.lab(), (long) store.length(id), Long::sum);
        }
        return bytes;
    }
}
