package berth.cli;

import berth.settings.Limits;
import berth.text.InvalidInput;
import berth.text.Yaml;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file of the user's, or standard input if the name is a dash. */
record TextFile(String text, Path directory) {
    static TextFile read(Path file) {
        try (InputStream in = file.toString().equals("-") ? System.in : Files.newInputStream(file)) {
            String text = Yaml.read(in, Limits.LARGEST_DESCRIPTION)
                    .orElseThrow(
                            () -> InvalidInput.of("", "refusal.description-too-large", Limits.LARGEST_DESCRIPTION));
            return new TextFile(text, file.toAbsolutePath().resolveSibling(""));
        } catch (IOException e) {
            throw InvalidInput.of("", "file.unreadable", file, Texts.whyUnreadable(e));
        }
    }
}
