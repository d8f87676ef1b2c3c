package berth.arc;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.stream.Stream;

/** One ASN.1 value in its distinguished encoding. The JDK reads certificates, but has no public way to make one. */
final class Der {
    static final int INTEGER = 0x02;
    static final int BITS = 0x03;
    static final int OCTETS = 0x04;
    static final int TEXT = 0x0c;
    static final int TIME = 0x17;
    static final int SEQUENCE = 0x30;
    static final int SET = 0x31;

    private final int tag;
    private final byte[] content;

    Der(int tag, byte[] content) {
        this.tag = tag;
        this.content = content.clone();
    }

    static Der of(int tag, Der... parts) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        Stream.of(parts).map(Der::bytes).forEach(content::writeBytes);
        return new Der(tag, content.toByteArray());
    }

    static Der ofHex(String encoded) {
        return parse(HexFormat.of().parseHex(encoded));
    }

    /** @throws IllegalArgumentException if it is malformed */
    static Der parse(byte[] encoded) {
        return next(ByteBuffer.wrap(encoded));
    }

    private static Der next(ByteBuffer in) {
        int tag = octet(in);
        int length = octet(in);
        if (length > 0x7f) {
            int octets = length & 0x7f;
            length = octets > 3 ? Integer.MAX_VALUE : 0;
            for (int i = 0; i < octets && octets <= 3; i++) {
                length = (length << 8) | octet(in);
            }
        }
        if (length > in.remaining()) {
            throw new IllegalArgumentException("an ASN.1 value is cut short");
        }
        byte[] content = new byte[length];
        in.get(content);
        return new Der(tag, content);
    }

    private static int octet(ByteBuffer in) {
        if (!in.hasRemaining()) {
            throw new IllegalArgumentException("an ASN.1 value is cut short");
        }
        return in.get() & 0xff;
    }

    Der part(int index) {
        ByteBuffer in = ByteBuffer.wrap(content);
        for (int i = 0; i < index; i++) {
            next(in);
        }
        return next(in);
    }

    Der with(Der last) {
        ByteArrayOutputStream longer = new ByteArrayOutputStream();
        longer.writeBytes(content);
        longer.writeBytes(last.bytes());
        return new Der(tag, longer.toByteArray());
    }

    byte[] bytes() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        int octets = content.length < 0x80 ? 0 : (Integer.SIZE + 7 - Integer.numberOfLeadingZeros(content.length)) / 8;
        out.write(octets == 0 ? content.length : 0x80 | octets);
        for (int i = octets - 1; i >= 0; i--) {
            out.write(content.length >> (8 * i));
        }
        out.writeBytes(content);
        return out.toByteArray();
    }
}
