package berth.web.pages;

import jakarta.faces.application.Resource;
import jakarta.faces.application.ResourceHandler;
import jakarta.faces.application.ResourceHandlerWrapper;
import jakarta.faces.application.ResourceWrapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Adds a hash of the content to the address of each of Berth's scripts and style sheets. Browsers cache these for a
 * week, and would otherwise run the old scripts on the pages of a new release.
 */
public class VersionedResourceHandler extends ResourceHandlerWrapper {
    private final Map<String, String> hashes = new ConcurrentHashMap<>();

    public VersionedResourceHandler(ResourceHandler wrapped) {
        super(wrapped);
    }

    @Override
    public @Nullable Resource createResource(String name, @Nullable String library) {
        Resource resource = super.createResource(name, library);
        if (resource == null || !"berth".equals(library)) {
            return resource;
        }
        return new ResourceWrapper(resource) {
            @Override
            public String getRequestPath() {
                return super.getRequestPath() + "&hash=" + hashes.computeIfAbsent(name, same -> hashOf(resource));
            }
        };
    }

    private static String hashOf(Resource resource) {
        try (InputStream content = resource.getInputStream()) {
            return Integer.toHexString(Arrays.hashCode(content.readAllBytes()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
