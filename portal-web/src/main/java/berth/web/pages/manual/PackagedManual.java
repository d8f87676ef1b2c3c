package berth.web.pages.manual;

import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import jakarta.servlet.ServletContext;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;

/** Reads the manual from the WAR when it is first needed. The module's POM says which files belong to it. */
@Dependent
class PackagedManual {
    private static final String ROOT = "/WEB-INF/classes/manual/";

    @Produces
    @Singleton
    Manual read(ServletContext war) throws IOException {
        Map<String, byte[]> files = new HashMap<>();
        readDirectory(war, ROOT, files);
        return new Manual(files);
    }

    private static void readDirectory(ServletContext war, String directory, Map<String, byte[]> files)
            throws IOException {
        for (String path : war.getResourcePaths(directory)) {
            if (path.endsWith("/")) {
                readDirectory(war, path, files);
            } else {
                try (InputStream in = war.getResourceAsStream(path)) {
                    files.put(path.substring(ROOT.length()), in.readAllBytes());
                }
            }
        }
    }
}
