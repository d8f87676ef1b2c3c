package berth.web.pages.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Checks the manual as the build has copied it for the WAR. */
class ManualTest {
    private static final Path PACKAGED = Path.of("target/classes/manual");
    private static final Pattern LINK = Pattern.compile("<(?:a|img) [^>]*?(href|src)=\"([^\"]*)\"");

    private static Manual manual;

    @BeforeAll
    static void read() throws IOException {
        Map<String, byte[]> files = new HashMap<>();
        try (Stream<Path> all = Files.walk(PACKAGED)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                files.put(PACKAGED.relativize(file).toString(), Files.readAllBytes(file));
            }
        }
        manual = new Manual(files);
    }

    private static List<String> namesIn(String directory, String suffix) throws IOException {
        try (Stream<Path> files = Files.list(Path.of(directory))) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(suffix))
                    .toList();
        }
    }

    /** A picture must be in the manual itself, since the portal may have no network. */
    private static boolean works(String page, boolean isPicture, URI link) {
        if (link.isAbsolute()) {
            return !isPicture;
        }
        String target = link.getQuery() == null ? page : link.getQuery().replaceFirst("^\\w+=", "");
        if (link.getPath().equals("manual-file")) {
            return manual.bytes(target).isPresent();
        } else if (link.getFragment() != null) {
            return manual.markdown(target)
                    .filter(found -> found.html().contains(" id=\"" + link.getFragment() + "\""))
                    .isPresent();
        }
        return !isPicture
                && link.getQuery() != null
                && (manual.text(target).isPresent()
                        || !manual.filesUnder(target).isEmpty());
    }

    @Test
    void everyLinkAnchorAndPictureWorks() {
        List<String> working = new ArrayList<>();
        List<String> broken = new ArrayList<>();
        for (Manual.Entry page : manual.contents()) {
            LINK.matcher(manual.markdown(page.path()).orElseThrow().html())
                    .results()
                    .forEach(link -> (works(page.path(), link.group(1).equals("src"), URI.create(link.group(2)))
                                    ? working
                                    : broken)
                            .add(page.path() + " -> " + link.group(2)));
        }
        assertThat(broken).isEmpty();
        assertThat(working).anyMatch(link -> link.endsWith(".png")).anyMatch(link -> link.contains(".md#"));
    }

    @Test
    void listOfPagesHasEveryPageByItsHeading() throws IOException {
        assertThat(manual.contents())
                .noneMatch(page -> page.title().equals(page.path()))
                .extracting(Manual.Entry::path)
                .startsWith("README.md")
                .contains("CHANGELOG.md", "ldap-schema/README.md")
                .containsAll(namesIn("../docs", ".md").stream()
                        .map(name -> "docs/" + name)
                        .toList());
    }

    @Test
    void listOfPagesFollowsTheTableOnTheFrontPage() {
        Manual small = new Manual(Map.of(
                "README.md", "# Front\n[a](a.md)\n\n|Page|\n|-|\n|[c](c.md)|\n|[b](b.md)|\n".getBytes(UTF_8),
                "a.md", "# A".getBytes(UTF_8),
                "b.md", "# The `b` command".getBytes(UTF_8),
                "c.md", "# C".getBytes(UTF_8)));
        assertThat(small.contents())
                .extracting(Manual.Entry::title)
                .containsExactly("Front", "C", "The b command", "A");
    }

    @Test
    void everyPageOfThePortalLinksToAPageOfTheManualThatIsAboutIt() throws IOException {
        assertThat(namesIn("src/main/webapp", ".xhtml")).contains("new.xhtml").allSatisfy(name -> {
            String page = new ManualLinks().pageAbout("/" + name);
            assertThat(manual.markdown(page)).as(page).isPresent();
            assertThat(page.equals(Manual.FRONT_PAGE))
                    .as("%s links to the front page", name)
                    .isEqualTo(List.of("manual.xhtml", "error.xhtml").contains(name));
        });
    }

    @Test
    void headingsGetGitHubsAnchorsAndLinksStayInThePortal() {
        assertThat(new MarkdownPage("docs/a.md", """
            ## The admin's `berth.yaml`, again
            ## Limits
            ## Limits
            [b](b.md#x) [up](../examples/) [here](#limits-1) [out](https://example.org/c.md) ![plot](plot.png)
            """).html())
                .contains(
                        "id=\"the-admins-berthyaml-again\"",
                        "id=\"limits-1\"",
                        "href=\"manual.xhtml?page=docs/b.md#x\"",
                        "href=\"manual.xhtml?page=examples\"",
                        "href=\"#limits-1\"",
                        "href=\"https://example.org/c.md\"",
                        "src=\"manual-file?path=docs/plot.png\"");
    }

    @Test
    void htmlInAPageStaysText() {
        assertThat(new MarkdownPage("a.md", "<script>f()</script>\n\n<b>ID</b> [run](javascript:f())").html())
                .contains("&lt;script&gt;", "&lt;b&gt;ID")
                .doesNotContain("<script", "<b>", "javascript:");
    }
}
