package archive;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

final class ReportStore {
    private final Path root;
    private final Codec codec;

    ReportStore(Path root, Codec codec) {
        this.root = root;
        this.codec = codec;
    }

    ReportId put(String lab, byte[] content) throws IOException {
        ReportId id = ReportId.of(lab, content);
        Path target = path(id);
        if (!Files.exists(target)) {
            byte[] frame = Frame.pack(content, codec);
            if (!Arrays.equals(Frame.unpack(frame), content)) {
                throw new IOException("frame does not decode to the upload");
            }
            write(target, frame);
        }
        for (Path folder : List.of(target.getParent(), root.resolve(lab), root)) {
            try (FileChannel channel = FileChannel.open(folder)) {
                channel.force(true);
            }
        }
        return id;
    }

    byte[] get(ReportId id) throws IOException {
        byte[] content = Frame.unpack(Files.readAllBytes(path(id)));
        if (!ReportId.of(id.lab(), content).equals(id)) {
            throw new IOException("content does not match its id");
        }
        return content;
    }

    int length(ReportId id) throws IOException {
        try (InputStream in = Files.newInputStream(path(id))) {
            return Frame.header(in.readNBytes(Frame.HEADER_BYTES)).length();
        }
    }

    List<ReportId> list() throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            return files.map(root::relativize)
                    .filter(file -> file.toString().endsWith(".rpt"))
                    .map(file -> new ReportId(file.getName(0).toString(), file.getName(2).toString().substring(0, 64)))
                    .toList();
        }
    }

    Path path(ReportId id) {
        return root.resolve(id.lab()).resolve(id.shard()).resolve(id.digest() + ".rpt");
    }

    private static void write(Path target, byte[] frame) throws IOException {
        Path temporary = Files.createTempFile(Files.createDirectories(target.getParent()), "upload", ".tmp");
        try {
            Files.write(temporary, frame, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }
}
