package berth.product.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.openqa.selenium.chrome.ChromeDriver;

/** Checks the accessibility of the page in a browser with axe-core. */
final class Axe {
    private static final String SOURCE = Uncheck.get(() -> IOUtils.resourceToString("/axe.min.js", UTF_8));

    /** Colours are judged in both themes, and without waiting for one to fade into the other. */
    private static final String RUN = """
            const done = arguments[0];
            const root = document.documentElement;
            const before = root.dataset.theme ?? '';
            const still = document.head.appendChild(Object.assign(document.createElement('style'), { textContent: '* { transition: none !important }' }));
            // This rule takes long, and its findings are never serious.
            const light = { rules: { region: { enabled: false } } };
            const dark = { runOnly: ['color-contrast', 'link-in-text-block'] };
            (async () => {
              const found = [];
              for (const [theme, options] of [['light', light], ['dark', dark]]) {
                root.dataset.theme = theme;
                const { violations } = await axe.run({ ...options, resultTypes: ['violations'] });
                violations.filter((rule) => ['serious', 'critical'].includes(rule.impact))
                  .forEach((rule) => rule.nodes.forEach((node) => found.push(`${theme} ${rule.id} ${node.target}: ${node.failureSummary}`)));
              }
              return found;
            })().catch((failure) => [`${failure}`]).then((found) => {
              root.dataset.theme = before;
              still.remove();
              done(found);
            });
            """;

    private Axe() {}

    static List<String> seriousFindings(ChromeDriver page) {
        if (page.executeScript("return typeof axe").equals("undefined")) {
            // Unlike a script that WebDriver runs, this one is compiled once for all pages.
            page.executeCdpCommand("Runtime.evaluate", Map.of("expression", SOURCE));
        }
        return ((List<?>) page.executeAsyncScript(RUN))
                .stream().map(Object::toString).toList();
    }
}
