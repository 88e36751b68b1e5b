package archive;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Bytes from {@code start} up to, but not including, {@code end}. */
record Range(int start, int end) {
    private static final Pattern SINGLE = Pattern.compile("bytes=(\\d{0,18})-(\\d{0,18})");

    /** Empty when the whole report should be sent. */
    static Optional<Range> parse(String header, int length) {
        Matcher match = SINGLE.matcher(header == null ? "" : header);
        if (!match.matches() || header.equals("bytes=-")) {
            return Optional.empty();
        }
        String first = match.group(1);
        String last = match.group(2);
        long start = first.isEmpty() ? Math.max(0, length - Long.parseLong(last)) : Long.parseLong(first);
        long end = first.isEmpty() || last.isEmpty() ? length : Long.parseLong(last) + 1;
        return Optional.of(new Range((int) Math.min(start, length), (int) Math.min(end, length)));
    }

    boolean satisfiable() {
        return start < end;
    }
}
