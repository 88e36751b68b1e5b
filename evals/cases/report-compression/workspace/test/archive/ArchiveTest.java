package archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

public final class ArchiveTest {
    private static final byte[] CSV = "well,od600\nA1,0.412\n".repeat(500).getBytes(UTF_8);

    public static void main(String[] args) throws IOException {
        for (Codec writer : Codec.values()) {
            for (Codec reader : Codec.values()) {
                readsWhatWasWritten(writer, reader);
            }
            scrubFindsDamage(writer);
        }
        check(Range.parse("bytes=-5", 20).orElseThrow().equals(new Range(15, 20)), "suffix range");
        check(!Range.parse("bytes=20-", 20).orElseThrow().satisfiable(), "range past the end");
        System.out.println("ok");
    }

    private static void readsWhatWasWritten(Codec writer, Codec reader) throws IOException {
        Path root = Files.createTempDirectory("archive");
        ReportStore before = new ReportStore(root, writer);
        ReportStore after = new ReportStore(root, reader);
        byte[] noise = new byte[Frame.MAX_CONTENT_BYTES];
        new Random(1).nextBytes(noise);
        long total = 0;
        for (byte[] content : List.of(CSV, new byte[0], noise, Codec.GZIP.encode(CSV), Frame.pack(CSV, writer))) {
            ReportId id = before.put("lab-1", content);
            check(Arrays.equals(after.get(id), content), "same bytes");
            check(after.put("lab-1", content).equals(id), "same id");
            check(Files.size(after.path(id)) <= content.length + Frame.HEADER_BYTES, "never larger");
            total += content.length;
        }
        check(Usage.byLab(after).get("lab-1") == total, "usage");
        check(new Scrubber(after).all().isEmpty(), "clean scrub");
    }

    private static void scrubFindsDamage(Codec codec) throws IOException {
        ReportStore store = new ReportStore(Files.createTempDirectory("archive"), codec);
        Path file = store.path(store.put("lab-1", CSV));
        byte[] frame = Files.readAllBytes(file);
        frame[frame.length / 2] ^= 1;
        Files.write(file, frame);
        check(new Scrubber(store).all().size() == 1, "damage found");
    }

    private static void check(boolean passed, String what) {
        if (!passed) {
            throw new AssertionError(what);
        }
    }
}
