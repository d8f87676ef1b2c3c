package berth.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.scheduler.Calls;
import berth.text.Secrets;
import berth.text.Times;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.io.output.ProxyOutputStream;

/** Runs scripts over a transport. A call fails when no byte has moved for as long as its patience. */
public final class Shell implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final String FUNCTIONS = Bash.resource(Shell.class, "functions.sh");
    private static final int BUFFER = 1 << 16;

    /** Whatever its name is. */
    private static final String NEVER_ROOT =
            "[ \"$EUID\" != 0 ] || { echo Berth runs nothing as root; exec cat >/dev/null; }\n";

    private static final int LONGEST_REPLY = 64 << 20;
    private static final int LONGEST_USERS_REPLY = 16 << 20;

    private final Transport transport;
    private final Calls calls;
    private final boolean personal;
    private final String prologue;
    private final ScheduledThreadPoolExecutor watchdog = new ScheduledThreadPoolExecutor(1, task -> {
        Thread thread = new Thread(task, "berth-shell-watchdog");
        thread.setDaemon(true);
        return thread;
    });

    public Shell(Transport transport) {
        this(transport, "");
    }

    /** @param prologue lines that run after the profile and before each script that needs a login shell */
    public Shell(Transport transport, String prologue) {
        this(transport, new Calls(), false, prologue);
    }

    private Shell(Transport transport, Calls calls, boolean personal, String prologue) {
        this.prologue = prologue;
        this.transport = transport;
        this.calls = calls;
        this.personal = personal;
        watchdog.setKeepAliveTime(1, TimeUnit.MINUTES);
        watchdog.allowCoreThreadTimeOut(true);
    }

    /** For a user's own account on the same cluster. Its calls count with this one's. */
    public Shell ofUser(Transport users) {
        return new Shell(users, calls, true, prologue);
    }

    public <T> T run(String script, IOFunction<Reply, T> reader) throws IOException {
        return call(false, script, payload -> {}, reader, PATIENCE);
    }

    public <T> T runAfterLogin(String script, IOFunction<Reply, T> reader) throws IOException {
        return call(true, script, payload -> {}, reader, PATIENCE);
    }

    /** @param payload what the script reads on its standard input */
    <T> T call(
            boolean login,
            String script,
            IOConsumer<OutputStream> payload,
            IOFunction<Reply, T> reader,
            Duration patience)
            throws IOException {
        long start = System.nanoTime();
        boolean answered = false;
        try {
            T result = exchange(login, script, payload, reader, patience);
            answered = true;
            return result;
        } finally {
            calls.count(answered, System.nanoTime() - start);
        }
    }

    Calls calls() {
        return calls;
    }

    private <T> T exchange(
            boolean login,
            String script,
            IOConsumer<OutputStream> payload,
            IOFunction<Reply, T> reader,
            Duration patience)
            throws IOException {
        String marker = Secrets.random(24);
        Transport.Channel channel = transport.open(login);
        Activity activity = new Activity(channel, patience);
        ScheduledFuture<?> watch = watch(activity);
        try {
            try (OutputStream out = new BufferedOutputStream(activity.input(), BUFFER)) {
                // Bash reads a whole group before it runs any of it, so a script that arrives in part does nothing.
                out.write(("{\n" + (personal ? NEVER_ROOT : "") + "printf %s " + marker + "\n" + FUNCTIONS
                                + (login ? prologue : "") + script + "\nexit\n}\n")
                        .getBytes(UTF_8));
                payload.accept(out);
            }
            return reader.apply(new Reply(
                    new BufferedInputStream(activity.output(), BUFFER),
                    marker,
                    personal ? LONGEST_USERS_REPLY : LONGEST_REPLY));
        } catch (IOException e) {
            throw activity.expired ? new IOException("no answer for " + Times.format(patience), e) : e;
        } catch (IllegalArgumentException | IndexOutOfBoundsException | ClassCastException e) {
            throw new IOException("the reply makes no sense", e);
        } finally {
            watch.cancel(false);
            channel.stop().run();
        }
    }

    private ScheduledFuture<?> watch(Activity activity) throws IOException {
        try {
            return watchdog.scheduleWithFixedDelay(activity::stopIfIdle, 1, 1, TimeUnit.SECONDS);
        } catch (RejectedExecutionException e) {
            activity.channel.stop().run();
            throw new IOException("the portal is stopping", e);
        }
    }

    @Override
    public void close() {
        watchdog.shutdownNow();
        transport.close();
    }

    /** Notes when bytes last moved on a channel. */
    private static final class Activity {
        private final Transport.Channel channel;
        private final Duration patience;
        private volatile long last = System.nanoTime();
        private volatile boolean expired;

        Activity(Transport.Channel channel, Duration patience) {
            this.channel = channel;
            this.patience = patience;
        }

        void stopIfIdle() {
            if (System.nanoTime() - last > patience.toNanos()) {
                expired = true;
                channel.stop().run();
            }
        }

        OutputStream input() {
            return new ProxyOutputStream(channel.input()) {
                @Override
                protected void afterWrite(int count) {
                    last = System.nanoTime();
                }
            };
        }

        InputStream output() {
            return new ProxyInputStream(channel.output()) {
                @Override
                protected void afterRead(int count) {
                    last = System.nanoTime();
                }
            };
        }
    }
}
