package berth.product.benchmark;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;

/** The least that any Java client must do to show a job: one request, with the answer printed as it comes. */
final class BareRequest {
    private BareRequest() {}

    /** @param arguments the address, and the file that holds the token */
    public static void main(String[] arguments) throws IOException {
        URLConnection request = URI.create(arguments[0]).toURL().openConnection();
        request.setRequestProperty(
                "Authorization",
                "Bearer " + Files.readString(Path.of(arguments[1])).strip());
        try (InputStream answer = request.getInputStream()) {
            answer.transferTo(System.out);
        }
    }
}
