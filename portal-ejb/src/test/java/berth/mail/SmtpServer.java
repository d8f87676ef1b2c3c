package berth.mail;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;

/** Just enough SMTP for what GreenMail lacks: STARTTLS, and refusals. An address such as {@code 550@example.org} gets that reply. */
final class SmtpServer implements AutoCloseable {
    final List<String> heardInClear = new CopyOnWriteArrayList<>();
    final List<String> heardOverTls = new CopyOnWriteArrayList<>();
    private final ServerSocket listener = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
    private final SSLContext tls;

    SmtpServer(SSLContext tls, boolean tlsAtOnce) throws IOException {
        this.tls = tls;
        new Thread(() -> serve(tlsAtOnce)).start();
    }

    int port() {
        return listener.getLocalPort();
    }

    private void serve(boolean tlsAtOnce) {
        while (!listener.isClosed()) {
            try (Socket plain = listener.accept()) {
                Socket client = tlsAtOnce ? secured(plain) : plain;
                say(client, "220 ready");
                talk(client, tlsAtOnce);
            } catch (IOException e) {
                // The client has refused the certificate, or the test is over.
            }
        }
    }

    private Socket secured(Socket plain) throws IOException {
        return tls.getSocketFactory().createSocket(plain, null, true);
    }

    private void talk(Socket client, boolean secure) throws IOException {
        BufferedReader lines = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
        boolean inLetter = false;
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            (secure ? heardOverTls : heardInClear).add(line);
            if (line.equals("STARTTLS")) {
                say(client, "220 go on");
                talk(secured(client), true);
                return;
            }
            inLetter &= !line.equals(".");
            if (!inLetter) {
                say(client, replyTo(line));
                inLetter = line.equals("DATA");
            }
        }
    }

    private static String replyTo(String command) {
        return switch (command.split(" ", 2)[0]) {
            case "EHLO" -> "250-hello\r\n250-STARTTLS\r\n250 AUTH PLAIN";
            case "AUTH" -> "235 welcome";
            case "RCPT" -> command.replaceAll("\\D", "") + " as you asked";
            case "DATA" -> "354 go on";
            case "QUIT" -> "221 bye";
            default -> "250 fine";
        };
    }

    private static void say(Socket client, String reply) throws IOException {
        client.getOutputStream().write((reply + "\r\n").getBytes(UTF_8));
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
