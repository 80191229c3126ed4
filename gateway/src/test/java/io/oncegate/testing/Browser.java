package io.oncegate.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium. Elements are named by CSS selector, and every step waits for its own. */
public final class Browser implements AutoCloseable {
  private static final int MAX_TAB_STOPS = 40;
  private static final int WIDE_PIXELS = 1240;
  private static final int NARROW_PIXELS = 375;
  private static final int HEIGHT_PIXELS = 760;
  private static final List<String> PROGRAMS =
      List.of(
          "chromium",
          "chromium-browser",
          "google-chrome",
          "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
          "/Applications/Chromium.app/Contents/MacOS/Chromium");

  /** Held, or the level is collected with it. It warns of DevTools bindings that are not used. */
  private static final Logger SELENIUM_LOG = Logger.getLogger("org.openqa.selenium");

  private final ChromeDriver driver;

  public Browser() {
    SELENIUM_LOG.setLevel(Level.SEVERE);
    var options = new ChromeOptions().setBinary(find(PROGRAMS));
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-dev-shm-usage",
        "--hide-scrollbars");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    // With both programs named, Selenium downloads nothing.
    var service =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(find(List.of("chromedriver")))
            .build();
    driver = new ChromeDriver(service, options);
    display(WIDE_PIXELS, HEIGHT_PIXELS, "light");
  }

  /** Loads the page afresh, even if only the fragment differs. */
  public void open(String url) {
    driver.get("about:blank");
    driver.get(url);
  }

  /** As pasting into the address bar does: if only the fragment differs, the page stays. */
  public void go(String url) {
    driver.get(url);
  }

  public String address() {
    return driver.getCurrentUrl();
  }

  /** Waits until the element can be seen and is enabled. */
  public void click(String selector) {
    eventually(
        () -> {
          WebElement element = element(selector);
          assertThat(element.getDomAttribute("aria-disabled"))
              .as("%s is disabled", selector)
              .isNull();
          element.click();
        });
  }

  /** Replaces a field's text. */
  public void fill(String selector, String text) {
    eventually(() -> element(selector).clear());
    element(selector).sendKeys(text);
  }

  /** Types wherever the keyboard is. */
  public void press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  /** Presses Tab until the keyboard is on the element. */
  public void tabTo(String selector) {
    see(selector);
    for (int stops = 0; count(selector + ":focus") == 0; stops++) {
      assertThat(stops).as("Tab presses before %s", selector).isLessThan(MAX_TAB_STOPS);
      press(Keys.TAB);
    }
  }

  /** Waits until the element is visible and shows these texts, in this order. */
  public void see(String selector, String... texts) {
    eventually(
        () -> {
          WebElement element = element(selector);
          assertThat(element.isDisplayed()).as("%s is displayed", selector).isTrue();
          if (texts.length > 0) {
            assertThat(element.getText()).as(selector).containsSubsequence(texts);
          }
        });
  }

  /** Waits until just so many elements match. */
  public void seeCount(String selector, int count) {
    eventually(() -> assertThat(count(selector)).as(selector).isEqualTo(count));
  }

  public int count(String selector) {
    return driver.findElements(By.cssSelector(selector)).size();
  }

  /** Script errors and policy violations since the last call. Failed API calls are left out. */
  public List<String> errors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .filter(message -> !message.matches("\\S+/api/\\S+ - Failed to load resource.*"))
        .toList();
  }

  /** Checks that the page fits a phone, and saves it in three looks under target/screenshots. */
  public void inspect(String name) {
    screenshot(name + "-narrow", NARROW_PIXELS, "light");
    assertThat(measure("scrollWidth"))
        .as("the width of %s on a phone", name)
        .isEqualTo(NARROW_PIXELS);
    screenshot(name + "-dark", WIDE_PIXELS, "dark");
    screenshot(name, WIDE_PIXELS, "light");
  }

  @Override
  public void close() {
    driver.quit();
  }

  private void screenshot(String name, int width, String scheme) {
    display(width, HEIGHT_PIXELS, scheme);
    display(width, measure("scrollHeight"), scheme);
    try {
      Path folder = Files.createDirectories(Path.of("target", "screenshots"));
      Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private int measure(String property) {
    return Integer.parseInt(element("html").getDomProperty(property));
  }

  private void display(int width, int height, String scheme) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    driver.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
  }

  private WebElement element(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  private static void eventually(Runnable step) {
    await()
        .pollInterval(Duration.ofMillis(100))
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .untilAsserted(step::run);
  }

  private static File find(List<String> programs) {
    return programs.stream()
        .flatMap(
            program ->
                Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                    .map(folder -> Path.of(folder).resolve(program)))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    programs.get(0) + " is not on PATH; scripts/setup installs it"))
        .toFile();
  }
}
