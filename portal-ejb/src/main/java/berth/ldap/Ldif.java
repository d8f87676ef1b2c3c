package berth.ldap;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.text.BadValue;
import berth.text.Causes;
import berth.text.Message;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.directory.api.ldap.model.exception.LdapException;
import org.apache.directory.api.ldap.model.ldif.LdifEntry;
import org.apache.directory.api.ldap.model.ldif.LdifReader;

/**
 * The entries of an LDIF file, and a complaint about each record that had to be left out.
 *
 * <p>The library gets one record at a time, so that a bad one costs no other, and never a {@code :<} line, for which it would read a local file.
 */
public record Ldif(List<Entry> entries, List<Message> complaints) {
    private static final Pattern ATTRIBUTE = Pattern.compile("[A-Za-z][\\w.;-]*:(?!<).*", Pattern.DOTALL);
    private static final Pattern DN = Pattern.compile("(?i)dn:(:?)\\s*(.*)", Pattern.DOTALL);
    private static final Pattern NOT_AN_ENTRY =
            Pattern.compile("(?i)(version|search|result|ref|control|pagedresults|matchedDN|text):.*");

    private static final Pattern FAILED_SEARCH = Pattern.compile("(?m)^search: \\d+\\R+result: ([1-9].*)");

    private record Line(int number, StringBuilder text) {}

    public static Ldif read(Path file) throws IOException {
        try (InputStream raw = new BufferedInputStream(Files.newInputStream(file));
                BOMInputStream in = BOMInputStream.builder()
                        .setInputStream(isGzip(raw) ? new GZIPInputStream(raw) : raw)
                        .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                        .get()) {
            Charset charset = in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : UTF_8;
            String text = new String(in.readAllBytes(), charset);
            Matcher failed = FAILED_SEARCH.matcher(text);
            if (failed.find()) {
                throw new IOException(
                        Message.of("ldif.cut-short", failed.group(1)).text());
            }
            Ldif ldif = parse(text);
            // What a failed export leaves must not pass for a directory with no clusters.
            if (ldif.entries().isEmpty()) {
                throw new IOException(ldif.complaints().stream()
                        .findFirst()
                        .orElse(Message.of("ldif.empty"))
                        .text());
            }
            return ldif;
        }
    }

    private static boolean isGzip(InputStream in) throws IOException {
        in.mark(2);
        int magic = in.read() | (in.read() << 8);
        in.reset();
        return magic == GZIPInputStream.GZIP_MAGIC;
    }

    public static Ldif parse(String text) {
        List<Entry> entries = new ArrayList<>();
        List<Message> complaints = new ArrayList<>();
        for (List<Line> record : records(text)) {
            List<Line> lines = record.stream()
                    .dropWhile(line -> NOT_AN_ENTRY.matcher(line.text()).matches())
                    .toList();
            try {
                if (!lines.isEmpty()) {
                    entries.add(entry(lines));
                }
            } catch (BadValue e) {
                complaints.add(e.message());
            }
        }
        return new Ldif(entries, complaints);
    }

    /** The records, with folded lines joined and comments left out. */
    private static List<List<Line>> records(String text) {
        List<List<Line>> records = new ArrayList<>();
        List<Line> record = new ArrayList<>();
        StringBuilder open = new StringBuilder();
        int number = 0;
        for (String line : text.lines().toList()) {
            number++;
            if (line.startsWith(" ") && !line.isBlank()) {
                open.append(line, 1, line.length());
                continue;
            }
            open = line.isBlank() ? open : new StringBuilder(line);
            if (line.isEmpty() || (!record.isEmpty() && DN.matcher(line).matches())) {
                records.add(record);
                record = new ArrayList<>();
            }
            if (!line.isBlank() && !line.startsWith("#")) {
                record.add(new Line(number, open));
            }
        }
        records.add(record);
        return records;
    }

    private static Entry entry(List<Line> lines) {
        int start = lines.get(0).number();
        Matcher dn = DN.matcher(lines.get(0).text());
        if (!dn.matches()) {
            throw new BadValue("ldif.no-dn", start);
        }
        // Publishers write DNs that the library refuses, such as one with a bare "+". Entries link by keys, so it gets
        // a stand-in.
        StringBuilder record = new StringBuilder("dn: o=entry\n");
        for (Line line : lines.subList(1, lines.size())) {
            if (!ATTRIBUTE.matcher(line.text()).matches()) {
                throw new BadValue("ldif.bad-line", line.number());
            }
            record.append(line.text().toString().strip()).append('\n');
        }
        try (LdifReader reader = new LdifReader()) {
            List<LdifEntry> read = reader.parseLdif(record.toString());
            if (read.size() != 1 || read.get(0) == null || read.get(0).getEntry() == null) {
                throw new BadValue("ldif.bad-line", start);
            }
            String name = dn.group(2).strip();
            return Entry.of(
                    dn.group(1).isEmpty()
                            ? name
                            : new String(Base64.getDecoder().decode(name), UTF_8),
                    read.get(0).getEntry());
        } catch (LdapException | IOException | IllegalArgumentException e) {
            throw new BadValue("ldif.bad-entry", start, Causes.of(e));
        }
    }
}
