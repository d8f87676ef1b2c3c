package berth.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.persistence.Database;
import berth.persistence.Dump;
import berth.settings.Home;
import berth.settings.Settings;
import berth.text.Causes;
import berth.text.InvalidInput;
import berth.text.Json;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Optional;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Unpacks a {@link Backup} into a home whose database is empty. It replaces no file, and if it fails it takes back the files that it made. */
public final class Restore {
    private final Home home;
    private final ZipFile zip;
    private final Deque<Path> made = new ArrayDeque<>();

    private Restore(Home home, ZipFile zip) {
        this.home = home;
        this.zip = zip;
    }

    /** A {@code berth.yaml} that the home already has is kept, and says which database and file area the data goes to. */
    public static Settings into(Home home, Path backup) throws IOException {
        try (ZipFile zip = new ZipFile(backup.toFile())) {
            return new Restore(home, zip).run();
        } catch (ZipException | EOFException e) {
            throw InvalidInput.of("", "backup.unreadable", backup, Causes.of(e));
        }
    }

    private Settings run() throws IOException {
        verify();
        boolean restored = false;
        try {
            unpack(Backup.HOME, home.directory());
            Settings settings = Settings.load(home);
            unpack(Backup.KEYS, settings.keys());
            unpack(Backup.JOBS, settings.jobs());
            try (InputStream rows = open(Backup.ROWS)) {
                Dump.load(rows, new Database(home, settings));
            }
            restored = true;
            return settings;
        } finally {
            if (!restored) {
                made.forEach(path -> path.toFile().delete());
            }
        }
    }

    /** Nothing is written until the whole backup is known to be sound. */
    private void verify() throws IOException {
        try (InputStream in = open(Backup.FORMAT_FILE)) {
            int format = Json.parse(new String(in.readAllBytes(), UTF_8))
                    .asJsonObject()
                    .getInt("format");
            if (format > Backup.FORMAT) {
                throw InvalidInput.of("", "backup.newer", format, Backup.FORMAT);
            }
        }
        for (ZipEntry entry : Collections.list(zip.entries())) {
            try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
                in.transferTo(OutputStream.nullOutputStream());
                if (in.getChecksum().getValue() != entry.getCrc()
                        || entry.getName().matches("(?s).*(//|/\\.\\.(/|$)).*")) {
                    throw new ZipException(entry.getName() + " is damaged");
                }
            }
        }
    }

    private InputStream open(String name) throws IOException {
        return zip.getInputStream(
                Optional.ofNullable(zip.getEntry(name)).orElseThrow(() -> new ZipException("it has no " + name)));
    }

    private void unpack(String prefix, Path directory) throws IOException {
        for (ZipEntry entry : Collections.list(zip.entries())) {
            if (!entry.getName().startsWith(prefix)) {
                continue;
            }
            Path target = directory.resolve(entry.getName().substring(prefix.length()));
            makeDirectory(entry.isDirectory() ? target : target.resolveSibling(""));
            if (!Files.exists(target)) {
                Path partial = Files.createTempFile(target.resolveSibling(""), ".restore", "");
                made.push(partial);
                try (InputStream in = zip.getInputStream(entry);
                        OutputStream out = Files.newOutputStream(partial)) {
                    in.transferTo(out);
                }
                made.push(Files.move(partial, target));
            }
        }
    }

    private void makeDirectory(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            makeDirectory(directory.resolveSibling(""));
            made.push(Files.createDirectory(directory));
        }
    }
}
