package berth.mail;

import berth.application.users.Mailer;
import berth.settings.Mail;
import berth.settings.Pem;
import berth.text.Causes;
import berth.text.TextDecoder;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.Session;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sends mail through the site's SMTP server, on a new connection for each message. */
public record SmtpMailer(Mail mail) implements Mailer {
    private static final String TIMEOUT_MILLIS = "20000";

    @Override
    public boolean send(Email email) throws IOException {
        Session session = session();
        try (jakarta.mail.Transport server = connect(session)) {
            MimeMessage message = new MimeMessage(session) {
                @Override
                protected void updateMessageID() throws MessagingException {
                    setHeader(
                            "Message-ID",
                            "<" + email.id() + ".berth"
                                    + mail.from().substring(mail.from().indexOf('@')) + ">");
                }
            };
            message.setFrom(new InternetAddress(mail.from(), "Berth"));
            message.setRecipients(MimeMessage.RecipientType.TO, email.to());
            message.setSubject(email.subject(), "UTF-8");
            message.setHeader("Auto-Submitted", "auto-generated");
            message.setText(email.text(), "UTF-8");
            message.saveChanges();
            server.sendMessage(message, message.getAllRecipients());
            return true;
        } catch (SendFailedException e) {
            if (e.getInvalidAddresses() != null && e.getInvalidAddresses().length > 0) {
                return false;
            }
            throw new Deferred(describe(e));
        } catch (MessagingException e) {
            throw new IOException(describe(e), e);
        }
    }

    /** Connects and authenticates without sending anything, for {@code berth check}. */
    public String check() throws IOException {
        try {
            connect(session()).close();
            return mail.host() + ":" + mail.port();
        } catch (MessagingException e) {
            throw new IOException(describe(e), e);
        }
    }

    /**
     * Describes a failure together with its cause. Jakarta Mail's own message names only the step that failed, and not
     * the server's reply or the certificate's fault.
     */
    private static String describe(MessagingException failure) {
        return Stream.of(failure, failure.getCause())
                .filter(Objects::nonNull)
                .map(Causes::of)
                .collect(Collectors.joining(": "));
    }

    private jakarta.mail.Transport connect(Session session) throws MessagingException, IOException {
        jakarta.mail.Transport server = session.getTransport("smtp");
        server.connect(
                mail.host(),
                mail.port(),
                mail.user().orElse(null),
                mail.passwordFile().isPresent()
                        ? TextDecoder.read(mail.passwordFile().get()).strip()
                        : null);
        return server;
    }

    private Session session() throws IOException {
        Properties options = new Properties();
        Stream.of("connectiontimeout", "timeout").forEach(key -> options.put("mail.smtp." + key, TIMEOUT_MILLIS));
        options.put("mail.smtp.ssl.checkserveridentity", "true");
        if (mail.security() != Mail.Security.NONE) {
            options.put(
                    "mail.smtp.ssl.socketFactory",
                    Pem.context(Pem.trusting(mail.caFile())).getSocketFactory());
            options.put("mail.smtp.socketFactory.fallback", "false");
            options.put(
                    mail.security() == Mail.Security.TLS ? "mail.smtp.ssl.enable" : "mail.smtp.starttls.required",
                    "true");
        }
        return Session.getInstance(options);
    }
}
