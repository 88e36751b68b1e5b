package archive;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

record ReportId(String lab, String digest) {
    ReportId {
        if (lab == null || !lab.matches("[a-z0-9-]{1,40}") || !digest.matches("[0-9a-f]{64}")) {
            throw new IllegalArgumentException("invalid laboratory or report id");
        }
    }

    static ReportId of(String lab, byte[] content) {
        try {
            return new ReportId(lab, HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    String shard() {
        return digest.substring(0, 2);
    }
}
