package berth.arc;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.scheduler.Calls;
import berth.scheduler.NoLogin;
import berth.text.BadValue;
import berth.text.Causes;
import berth.text.Message;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** HTTPS to one compute element as one caller. The credential is read for each request, so a renewed one counts at once. Redirects are not followed. */
final class Line {
    /** The most that is sent or asked for of a file in one request. */
    static final int PIECE = 4 << 20;

    private static final Duration TO_CONNECT = Duration.ofSeconds(15);
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final int LONGEST_REPLY = 32 << 20;

    static final class Reply {
        final int status;
        final byte[] body;
        final Optional<String> location;

        private Reply(HttpResponse<Void> response, byte[] body) {
            this.status = response.statusCode();
            this.location = response.headers().firstValue("Location");
            this.body = body;
        }

        Reply ok() throws IOException {
            if (status / 100 != 2) {
                throw new IOException(
                        Message.of("arc.status", Integer.toString(status)).text());
            }
            return this;
        }

        String text() {
            return new String(body, UTF_8);
        }
    }

    /** A connection belongs to the proxy that opened it. */
    private static final class Opened {
        final String text;
        final Credential credential;
        final HttpClient client;

        Opened(String text, Credential credential, HttpClient client) {
            this.text = text;
            this.credential = credential;
            this.client = client;
        }
    }

    private final ArcSettings settings;
    private final IOSupplier<String> credentials;
    private final Calls calls;
    private @Nullable Opened opened;
    private @Nullable HttpClient nameless;

    Line(ArcSettings settings, IOSupplier<String> credentials, Calls calls) {
        this.settings = settings;
        this.credentials = credentials;
        this.calls = calls;
    }

    /** @throws NoLogin if there is none, or it has run out */
    Credential credential() throws IOException {
        return open().credential;
    }

    private synchronized Opened open() throws IOException {
        String text = credentials.get();
        Opened current = opened;
        if (current == null || !current.text.equals(text)) {
            try {
                Credential credential = Credential.parse(text);
                current = new Opened(
                        text, credential, credential instanceof Proxy proxy ? client(proxy.keyManagers()) : nameless());
            } catch (BadValue e) {
                throw new NoLogin(Message.of("arc.bad-credential", e.message()).text());
            } catch (GeneralSecurityException e) {
                throw new NoLogin(Message.of("arc.bad-credential", Causes.of(e)).text());
            }
            opened = current;
        }
        Optional<Message> expiry = current.credential.expiry(Instant.now());
        if (expiry.isPresent()) {
            throw new NoLogin(expiry.get().text());
        }
        return current;
    }

    private synchronized HttpClient nameless() throws IOException {
        if (nameless == null) {
            nameless = client(new KeyManager[0]);
        }
        return nameless;
    }

    private HttpClient client(KeyManager[] keys) throws IOException {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys, Authorities.in(settings.caDir()), null);
            return HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .connectTimeout(TO_CONNECT)
                    .sslContext(context)
                    .build();
        } catch (GeneralSecurityException e) {
            throw new IOException(Causes.of(e), e);
        }
    }

    Reply get(String route, String... headers) throws IOException {
        return send("GET", route, new byte[0], headers);
    }

    /**
     * @param route within the REST interface, already encoded
     * @throws NoLogin if the compute element does not take the credential
     */
    Reply send(String method, String route, byte[] body, String... headers) throws IOException {
        Opened current = open();
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(settings.rest() + route))
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body))
                .header("Accept", "application/xml");
        if (current.credential instanceof Token token) {
            request.header("Authorization", token.header());
        }
        Reply reply = exchange(current.client, headers.length == 0 ? request : request.headers(headers));
        if (reply.status == 401 || reply.status == 403) {
            throw new NoLogin(Message.of("arc.refused", settings.host(), current.credential.identity())
                    .text());
        }
        return reply;
    }

    /** Returns if something listens there. Without a credential, most compute elements say no more than that. */
    @SuppressWarnings("AddressSelection") // The HTTP client tries only that address, too.
    void knock() throws IOException {
        try (Socket socket = new Socket()) {
            socket.connect(
                    new InetSocketAddress(
                            settings.host(),
                            settings.url().getPort() < 0 ? 443 : settings.url().getPort()),
                    (int) TO_CONNECT.toMillis());
        }
    }

    private Reply exchange(HttpClient client, HttpRequest.Builder request) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        long start = System.nanoTime();
        boolean answered = false;
        // The client's own timeout ends with the headers, and would leave a body that stalls waiting for ever.
        Future<HttpResponse<Void>> pending =
                client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArrayConsumer(part -> {
                    part.ifPresent(body::writeBytes);
                    if (body.size() > LONGEST_REPLY) {
                        throw new UncheckedIOException(
                                new IOException(Message.of("arc.long-reply").text()));
                    }
                }));
        try {
            HttpResponse<Void> response = pending.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            answered = true;
            return new Reply(response, body.toByteArray());
        } catch (ExecutionException e) {
            throw failure(
                    e.getCause() instanceof ConnectException
                            ? Message.of("arc.no-connection").text()
                            : Causes.of(e),
                    e);
        } catch (TimeoutException e) {
            throw failure(Message.of("arc.no-answer", PATIENCE).text(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure(Causes.of(e), e);
        } finally {
            pending.cancel(true);
            calls.count(answered, System.nanoTime() - start);
        }
    }

    private IOException failure(String what, Exception cause) {
        return new IOException(settings.url().getAuthority() + ": " + what, cause);
    }
}
