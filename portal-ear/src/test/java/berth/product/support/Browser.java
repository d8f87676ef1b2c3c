package berth.product.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.support.Requires;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.openqa.selenium.By;
import org.openqa.selenium.Cookie;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium in front of a portal. Screenshots go to {@code target/screenshots}. */
public final class Browser implements AutoCloseable {
    /**
     * This is Chromium without its windows and menus, which take much processor time. Debian's script of the same name in
     * /usr/bin would leave the browser running when chromedriver stops the script.
     */
    public static final String PROGRAM = "/usr/lib/chromium/chromium-headless-shell";

    /** {@code -Dpatience=10} makes a test that is being written fail sooner. */
    private static final Duration PATIENCE = Duration.ofSeconds(2 * Long.getLong("patience", 120));

    /**
     * The job form asks for a new plan, and then asks the schedulers, each by a timer of at most 700 ms that is set when a
     * request ends. Timers fire in order, so none is left if no request was under way during a longer one.
     */
    private static final String STAYS_IDLE = """
            const answer = arguments[0];
            const isIdle = () => !window.PrimeFaces?.ajax || PrimeFaces.ajax.Queue.isEmpty();
            const wasIdle = isIdle();
            performance.clearResourceTimings();
            setTimeout(() => answer(wasIdle && isIdle() && !performance.getEntriesByType('resource').length), 750);
            """;

    private static final AtomicInteger CLOSED = new AtomicInteger();

    private final Portal portal;
    private final ChromeDriver driver;

    public Browser(Portal portal, Path downloads) {
        this.portal = portal;
        ChromeOptions options =
                new ChromeOptions().setBinary(Requires.program(PROGRAM).toFile());
        options.addArguments(
                "--disable-gpu",
                "--disable-software-rasterizer",
                "--disable-quic",
                "--disable-background-networking",
                // Back shows a page from this cache in a user's browser, but the headless shell has it off.
                "--enable-bfcache",
                // These features take processor time, and change nothing that a page can see.
                "--disable-features=SpareRendererForSitePerProcess,RenderDocument",
                // Pages of others, such as the provider's, must load nothing from the network.
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }

        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(Requires.program("chromedriver").toFile())
                        .build(),
                options);
        driver.executeCdpCommand(
                "Browser.setDownloadBehavior", Map.of("behavior", "allow", "downloadPath", downloads.toString()));
        resize(1280, 900);
    }

    public void resize(int width, int height) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    public void open(String path) {
        visit(portal.address + path);
    }

    public void visit(String url) {
        driver.get(url);
    }

    /** Opens {@code path}, and signs in as the admin by keyboard alone. */
    public void signIn(String path) {
        signIn(path, "admin", portal.password);
    }

    public void signIn(String path, String name, String password) {
        open(path);
        type("#user", name + Keys.TAB + password + Keys.ENTER);
        awaitText(".account", name);
    }

    /** Clears the cookies and the session storage. It leaves the page first, since a live one would reload itself on finding the login gone. */
    public void forget() {
        driver.executeScript("if (location.protocol.startsWith('http')) sessionStorage.clear()");
        visit("about:blank");
        driver.executeCdpCommand("Network.clearBrowserCookies", Map.of());
    }

    /** Makes the browser as it was when it started, but for its cache. */
    public void reset() {
        forget();
        speak("en");
        resize(1280, 900);
    }

    /** Ends the login under the open page, once that has no request of its own left to make. */
    public void expire() {
        await().until(() -> count("[data-live=true]") == 0);
        waiting()
                .alias("a page that sends no requests")
                .until(() -> driver.executeAsyncScript(STAYS_IDLE), Boolean.TRUE::equals);
        driver.executeCdpCommand("Network.clearBrowserCookies", Map.of());
    }

    /** Gives the browser the visitor's session, as if they had signed in again in another tab. */
    public void takeSessionOf(Visitor visitor) {
        expire();
        visitor.cookies
                .getCookieStore()
                .getCookies()
                .forEach(cookie -> driver.manage().addCookie(new Cookie(cookie.getName(), cookie.getValue())));
    }

    public void speak(String languages) {
        driver.executeCdpCommand(
                "Emulation.setUserAgentOverride", Map.of("userAgent", "Chromium", "acceptLanguage", languages));
    }

    private static ConditionFactory waiting() {
        return Portal.polling().atMost(PATIENCE).pollDelay(Duration.ZERO).pollInSameThread();
    }

    /** The element is looked up for each call on it, and again if a live update has replaced it in between. */
    public WebElement find(String selector) {
        InvocationHandler onCurrentElement = (proxy, method, arguments) -> {
            while (true) {
                try {
                    return method.invoke(locate(selector), arguments);
                } catch (InvocationTargetException e) {
                    if (!(e.getCause() instanceof StaleElementReferenceException)) {
                        throw e.getCause();
                    }
                }
            }
        };
        return (WebElement) Proxy.newProxyInstance(
                WebElement.class.getClassLoader(), new Class<?>[] {WebElement.class}, onCurrentElement);
    }

    /** Waits until the page has the element, and no Ajax request under way. */
    private WebElement locate(String selector) {
        return (WebElement) waiting()
                .alias(selector)
                .until(
                        () -> driver.executeScript(
                                "return !window.PrimeFaces?.ajax || PrimeFaces.ajax.Queue.isEmpty() ? document.querySelector(arguments[0]) : null",
                                selector),
                        Objects::nonNull);
    }

    public int count(String selector) {
        return driver.findElements(By.cssSelector(selector)).size();
    }

    /** Tries again while a live update or an animation is in the way. */
    public void click(String selector) {
        waiting()
                .alias("a click on " + selector)
                .ignoreExceptions()
                .untilAsserted(() -> find(selector).click());
    }

    public void type(String selector, String text) {
        waiting().alias(selector).ignoreExceptions().until(() -> find(selector).isDisplayed());
        find(selector).sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.DELETE, text);
    }

    /** Thousands of single key presses would take minutes on a busy machine. */
    public void paste(String selector, String text) {
        type(selector, "");
        driver.executeCdpCommand("Input.insertText", Map.of("text", text));
    }

    public void doubleClick(String selector) {
        new Actions(driver)
                .moveToElement(locate(selector))
                .click()
                .pause(Duration.ofMillis(60))
                .click()
                .perform();
    }

    public void back() {
        driver.navigate().back();
    }

    public void reload() {
        driver.navigate().refresh();
    }

    public String address() {
        return driver.getCurrentUrl();
    }

    /** Presses a button that asks first, says yes, and returns the question. */
    public String confirm(String selector) {
        click(selector);
        return answer(true);
    }

    /** Waits for a question, answers it, and returns it. */
    public String answer(boolean yes) {
        locate("#question[aria-hidden=false]");
        String text = find("#question-text").getText();
        click(yes ? "#yes" : "#no");
        return text;
    }

    /** Drops the files onto the page, as if they were dragged from a file manager. */
    public void drop(Path... files) {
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

    public String value(String selector) {
        return find(selector).getDomProperty("value");
    }

    public void awaitText(String selector, String text) {
        waiting()
                .alias(text + " in " + selector)
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(find(selector).getText()).contains(text));
    }

    /** Also checks that the page needs no sideways scrolling, that no script failed, that no text is missing, and that axe-core finds nothing serious. */
    public void screenshot(String name) throws IOException {
        driver.executeScript("scrollTo(0, 0)");
        Files.write(
                Files.createDirectories(Path.of("target/screenshots")).resolve(name + ".png"),
                driver.getScreenshotAs(OutputType.BYTES));
        assertThat((Long) driver.executeScript("return document.documentElement.scrollWidth - innerWidth"))
                .as("overflow of " + name)
                .isNotPositive();
        // A page without faults logs nothing, so this list may be empty.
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
