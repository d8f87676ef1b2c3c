package berth.cli;

import berth.settings.Home;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/** Held by whatever uses a home's embedded database: the portal, a restore, or a backup while the portal is stopped. */
record HomeLock(FileChannel channel) implements AutoCloseable {
    /** Makes the home if it is not there. Empty if another process has it. */
    static Optional<HomeLock> tryTake(Home home) throws IOException {
        home.create();
        FileChannel channel =
                FileChannel.open(home.directory().resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (channel.tryLock() == null) {
            channel.close();
            return Optional.empty();
        }
        return Optional.of(new HomeLock(channel));
    }

    static HomeLock take(Home home) throws IOException {
        return tryTake(home).orElseThrow(() -> new Failure(Failure.BAD_INPUT, Texts.of("home.busy", home.directory())));
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
