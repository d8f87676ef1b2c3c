package berth.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.support.Requires;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.openqa.selenium.Alert;
import org.openqa.selenium.By;
import org.openqa.selenium.Cookie;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium in front of a portal. Screenshots go to {@code target/screenshots}. */
final class Browser implements AutoCloseable {
    /** {@code -Dpatience=10} makes a test that is being written fail sooner. */
    private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 60));

    private static final AtomicInteger CLOSED = new AtomicInteger();

    private final Portal portal;
    private final ChromeDriver driver;

    Browser(Portal portal, Path downloads) {
        this.portal = portal;
        ChromeOptions options =
                new ChromeOptions().setBinary(Requires.program("chromium").toFile());
        options.addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                // Pages of others, such as the provider's, must load nothing from the network.
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setExperimentalOption("prefs", Map.of("download.default_directory", downloads.toString()));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(Requires.program("chromedriver").toFile())
                        .build(),
                options);
        resize(1280, 900);
    }

    void resize(int width, int height) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    void open(String path) {
        visit(portal.address + path);
    }

    void visit(String url) {
        driver.get(url);
    }

    /** By keyboard alone, on the way to {@code path}. */
    void signIn(String path) {
        signIn(path, "admin", portal.password);
    }

    void signIn(String path, String name, String password) {
        open(path);
        type("#user", name + Keys.TAB + password + Keys.ENTER);
        awaitText(".account", name);
    }

    /** Leaves the page first, since a live one would reload itself on finding the login gone. */
    void forget() {
        visit("about:blank");
        driver.executeCdpCommand("Network.clearBrowserCookies", Map.of());
    }

    /** Ends the login under the open page, once that has no request of its own left to make. */
    void expire() {
        await().until(() -> count("[data-live=true]") == 0);
        // Timers fire in order, so the one that typing has set for a new plan goes first.
        driver.executeAsyncScript("setTimeout(arguments[0], 250)");
        find("body");
        driver.executeCdpCommand("Network.clearBrowserCookies", Map.of());
    }

    /** As if the visitor had signed in anew in another tab. */
    void takeSessionOf(Visitor visitor) {
        expire();
        visitor.cookies
                .getCookieStore()
                .getCookies()
                .forEach(cookie -> driver.manage().addCookie(new Cookie(cookie.getName(), cookie.getValue())));
    }

    void speak(String languages) {
        driver.executeCdpCommand(
                "Emulation.setUserAgentOverride", Map.of("userAgent", "Chromium", "acceptLanguage", languages));
    }

    WebElement find(String selector) {
        await().atMost(PATIENCE).until(() ->
                (Boolean) driver.executeScript("return !window.PrimeFaces?.ajax || PrimeFaces.ajax.Queue.isEmpty()"));
        return driver.findElement(By.cssSelector(selector));
    }

    int count(String selector) {
        return driver.findElements(By.cssSelector(selector)).size();
    }

    /** Tries again while a live update or an animation is in the way. */
    void click(String selector) {
        await().atMost(PATIENCE)
                .ignoreExceptions()
                .untilAsserted(() -> find(selector).click());
    }

    void type(String selector, String text) {
        await().atMost(PATIENCE).ignoreExceptions().until(() -> find(selector).isDisplayed());
        find(selector).sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.DELETE, text);
    }

    /** Presses a button that asks first, says yes, and returns the question. */
    String confirm(String selector) {
        find(selector).click();
        Alert question =
                await().ignoreExceptions().until(() -> driver.switchTo().alert(), Objects::nonNull);
        String text = question.getText();
        question.accept();
        return text;
    }

    /** As if they were dragged onto the page from a file manager. */
    void drop(Path... files) {
        Map<String, Object> data = Map.of(
                "items",
                List.of(),
                "dragOperationsMask",
                1,
                "files",
                Stream.of(files).map(Path::toString).toList());
        Stream.of("dragEnter", "dragOver", "drop")
                .forEach(type -> driver.executeCdpCommand(
                        "Input.dispatchDragEvent", Map.of("type", type, "x", 300, "y", 100, "data", data)));
    }

    String value(String selector) {
        return find(selector).getDomProperty("value");
    }

    void awaitText(String selector, String text) {
        await().atMost(PATIENCE)
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(find(selector).getText()).contains(text));
    }

    /** Also checks that the page needs no sideways scrolling, that no script failed, that no text is missing, and that axe-core finds nothing serious. */
    void screenshot(String name) throws IOException {
        driver.executeScript("scrollTo(0, 0)");
        Files.write(
                Files.createDirectories(Path.of("target/screenshots")).resolve(name + ".png"),
                driver.getScreenshotAs(OutputType.BYTES));
        assertThat((Long) driver.executeScript("return document.documentElement.scrollWidth - innerWidth"))
                .as("overflow of " + name)
                .isNotPositive();
        assertThat(driver.manage().logs().get(LogType.BROWSER).getAll())
                .noneMatch(entry -> entry.getMessage().matches("(?s).*(Uncaught|Content Security Policy).*"));
        assertThat(driver.getPageSource()).as("texts of " + name).doesNotContain("???");
        assertThat(Axe.seriousFindings(driver)).as("axe-core on " + name).isEmpty();
    }

    @Override
    public void close() throws IOException {
        try {
            Files.write(
                    Files.createDirectories(Path.of("target/screenshots"))
                            .resolve("last-" + CLOSED.incrementAndGet() + ".png"),
                    driver.getScreenshotAs(OutputType.BYTES));
        } finally {
            driver.quit();
        }
    }
}
