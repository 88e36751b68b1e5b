package archive;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

enum Codec {
    IDENTITY(0),
    GZIP(1);

    final byte tag;

    Codec(int tag) {
        this.tag = (byte) tag;
    }

    static Codec tagged(byte tag) throws IOException {
        for (Codec codec : values()) {
            if (codec.tag == tag) {
                return codec;
            }
        }
        throw new IOException("unknown codec " + tag);
    }

    byte[] encode(byte[] content) throws IOException {
        if (this == IDENTITY) {
            return content;
        }
        ByteArrayOutputStream buffer = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(buffer)) {
            out.write(content);
        }
        return buffer.toByteArray();
    }

    byte[] decode(byte[] payload, int limit) throws IOException {
        InputStream source = new ByteArrayInputStream(payload);
        try (InputStream in = this == GZIP ? new GZIPInputStream(source) : source) {
            return in.readNBytes(limit);
        }
    }
}
