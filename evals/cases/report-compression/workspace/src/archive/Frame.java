package archive;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A stored file: magic number, codec tag, content length, payload. */
final class Frame {
    static final int HEADER_BYTES = 9;
    static final int MAX_CONTENT_BYTES = 8 << 20;
    private static final int MAGIC = 0x52505431;

    record Header(Codec codec, int length) {}

    static byte[] pack(byte[] content, Codec preferred) throws IOException {
        byte[] encoded = preferred.encode(content);
        boolean smaller = encoded.length < content.length;
        byte[] payload = smaller ? encoded : content;
        return ByteBuffer.allocate(HEADER_BYTES + payload.length)
                .putInt(MAGIC)
                .put((smaller ? preferred : Codec.IDENTITY).tag)
                .putInt(content.length)
                .put(payload)
                .array();
    }

    static Header header(byte[] frame) throws IOException {
        ByteBuffer buffer = ByteBuffer.wrap(frame);
        if (frame.length < HEADER_BYTES || buffer.getInt() != MAGIC) {
            throw new IOException("not a report file");
        }
        Header header = new Header(Codec.tagged(buffer.get()), buffer.getInt());
        if (header.length() < 0 || header.length() > MAX_CONTENT_BYTES) {
            throw new IOException("length out of range");
        }
        return header;
    }

    static byte[] unpack(byte[] frame) throws IOException {
        Header header = header(frame);
        byte[] payload = Arrays.copyOfRange(frame, HEADER_BYTES, frame.length);
        byte[] content = header.codec().decode(payload, header.length() + 1);
        if (content.length != header.length()) {
            throw new IOException("length does not match the header");
        }
        return content;
    }
}
