package berth.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.dispatch.JobFiles;
import berth.settings.Home;
import berth.settings.Settings;
import berth.text.Json;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.function.IOConsumer;

/**
 * Writes a portal into one zip file: {@code format.json}, the settings and the files that they name under {@code home/}, the rows in
 * {@code database.jsonl}, the secret of users' keys under {@code keys/}, and the job files under {@code jobs/}.
 */
public record Backup(Home home, Settings settings) {
    static final int FORMAT = 1;
    static final String FORMAT_FILE = "format.json";
    static final String ROWS = "database.jsonl";
    static final String HOME = "home/";
    static final String JOBS = "jobs/";
    static final String KEYS = "keys/";

    /** @param leftOut the files that the settings name outside the home */
    public record Summary(long files, long bytes, List<Path> leftOut) {}

    /** The file appears only once it is whole, and only its owner can read it. */
    public Summary write(Path file, IOConsumer<OutputStream> rows) throws IOException {
        Path partial = Files.createTempFile(file.toAbsolutePath().resolveSibling(""), ".backup", "");
        try {
            Map<Boolean, List<Path>> inHome = Stream.concat(
                            Stream.of(home.settingsFile(), home.adminToken()), settings.namedFiles().stream())
                    .map(Path::normalize)
                    .distinct()
                    .filter(path -> Files.isRegularFile(path) || Files.isDirectory(path))
                    .collect(Collectors.partitioningBy(path -> path.startsWith(home.directory())));
            AtomicLong files = new AtomicLong();
            try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(partial)))) {
                zip.setLevel(1);
                zip.putNextEntry(new ZipEntry(FORMAT_FILE));
                zip.write(Json.object("format", FORMAT).toString().getBytes(UTF_8));
                for (Path each : filesOf(inHome.getOrDefault(true, List.of()), partial)) {
                    add(zip, HOME + home.directory().relativize(each), each);
                }
                // Rows before files: whatever a row speaks of was on disk before the row was stored.
                zip.putNextEntry(new ZipEntry(ROWS));
                rows.accept(zip);
                for (String name : JobFiles.namesIn(settings.keys())) {
                    add(zip, KEYS + name, settings.keys().resolve(name));
                }
                addJobs(zip, files);
            }
            try (FileChannel written = FileChannel.open(partial, StandardOpenOption.WRITE)) {
                written.force(true);
            }
            Files.move(partial, file);
            return new Summary(files.get(), Files.size(file), inHome.getOrDefault(false, List.of()));
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    /** A directory, such as one of certificates, stands for the files right in it. */
    private static Set<Path> filesOf(List<Path> named, Path itself) throws IOException {
        Set<Path> files = new LinkedHashSet<>();
        for (Path each : named) {
            try (Stream<Path> found = Files.isDirectory(each) ? Files.list(each) : Stream.of(each)) {
                found.filter(file -> Files.isRegularFile(file) && !file.endsWith(itself.getFileName()))
                        .forEach(files::add);
            }
        }
        return files;
    }

    private void addJobs(ZipOutputStream zip, AtomicLong count) throws IOException {
        Path root = settings.jobs();
        Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes)
                    throws IOException {
                // A job with no inputs has an empty directory for them, and one with none at all has lost them.
                zip.putNextEntry(new ZipEntry(directory.equals(root) ? JOBS : JOBS + root.relativize(directory) + "/"));
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                // What lies beside a job's input and output is a transfer under way.
                if (root.relativize(file).getNameCount() > 2) {
                    add(zip, JOBS + root.relativize(file), file);
                    count.incrementAndGet();
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
                return failure instanceof NoSuchFileException
                        ? FileVisitResult.CONTINUE
                        : super.visitFileFailed(file, failure);
            }
        });
    }

    private static void add(ZipOutputStream zip, String name, Path file) throws IOException {
        zip.putNextEntry(new ZipEntry(name));
        Files.copy(file, zip);
    }
}
