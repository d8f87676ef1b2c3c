package berth.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/** What a script printed: fields written by its {@code say} function, then perhaps raw bytes. */
public final class Reply {
    /** What a field costs to keep, beside its text. */
    private static final int FIELD_COST = 32;

    private static final int LONGEST_GREETING = 1 << 20;

    private final InputStream in;
    private long left;

    /** Skips whatever the login scripts printed before the marker. */
    Reply(InputStream in, String marker, long longest) throws IOException {
        this.in = in;
        this.left = longest;
        StringBuilder greeting = new StringBuilder();
        while (greeting.indexOf(marker, greeting.length() - marker.length()) < 0) {
            int next = in.read();
            if (next < 0 || greeting.length() > LONGEST_GREETING) {
                throw new IOException(
                        ("bash did not start. " + greeting.substring(Math.max(0, greeting.length() - 200))).strip());
            }
            greeting.append((char) next);
        }
    }

    public String next() throws IOException {
        ByteArrayOutputStream field = new ByteArrayOutputStream();
        spend(FIELD_COST);
        for (int next = in.read(); next != 0; next = in.read()) {
            if (next < 0) {
                throw new EOFException("the reply was cut short");
            }
            spend(1);
            field.write(next);
        }
        return field.toString(UTF_8);
    }

    private void spend(int bytes) throws IOException {
        left -= bytes;
        if (left < 0) {
            throw new IOException("the reply is too long");
        }
    }

    /** The output of a command that the script ran with {@code attempt}. */
    public String succeeded() throws IOException {
        String status = next();
        String output = next();
        if (!status.equals("0")) {
            throw new IOException(output.isBlank() ? "exit status " + status : output.strip());
        }
        return output;
    }

    InputStream rest() {
        return in;
    }
}
