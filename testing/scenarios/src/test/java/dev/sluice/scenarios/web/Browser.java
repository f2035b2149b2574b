package dev.sluice.scenarios.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.scenarios.kit.Scratch;
import dev.sluice.scenarios.kit.Wait;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium from the PATH. Both programs are named, so Selenium fetches neither. */
public final class Browser implements AutoCloseable {
  private final ChromeDriver driver;
  private final Path folder = Scratch.folder("browser");

  public Browser() {
    Optional<File> browser = onPath("chromium", "chromium-browser", "google-chrome");
    Optional<File> chromedriver = onPath("chromedriver");
    assumeTrue(
        System.getenv("CI") != null || (browser.isPresent() && chromedriver.isPresent()),
        "The dashboard's tests need chromium and chromedriver on the PATH.");
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(browser.orElseThrow())
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(chromedriver.orElseThrow())
                .build(),
            options);
    resize(1280);
  }

  public ChromeDriver driver() {
    return driver;
  }

  public WebElement find(String css) {
    return Wait.until(css)
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .until(() -> driver.findElement(By.cssSelector(css)), WebElement::isDisplayed);
  }

  /** The button with this label, inside an element. */
  public WebElement button(String css, String label) {
    return Wait.until(label + " in " + css)
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .until(
            () -> find(css).findElement(By.xpath(".//button[. = '" + label + "']")),
            WebElement::isEnabled);
  }

  public void awaitText(String css, String... parts) {
    Wait.until(css)
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .untilAsserted(() -> assertThat(find(css).getText()).contains(parts));
  }

  /** The driver's own double click is two single ones if half a second passes between them. */
  void doubleClick(WebElement element) {
    List<?> middle =
        (List<?>)
            driver.executeScript(
                "arguments[0].scrollIntoView({block: 'center'}); const box = arguments[0].getBoundingClientRect(); return [box.x + box.width / 2, box.y + box.height / 2]",
                element);
    for (int click = 1; click <= 2; click++) {
      for (String type : List.of("mousePressed", "mouseReleased")) {
        driver.executeCdpCommand(
            "Input.dispatchMouseEvent",
            Map.of(
                "type",
                type,
                "button",
                "left",
                "clickCount",
                click,
                "x",
                middle.get(0),
                "y",
                middle.get(1)));
      }
    }
  }

  void resize(int width) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
  }

  void prefer(String scheme) {
    driver.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
  }

  /** What the console has reported since it was last asked: script errors and blocked assets. */
  List<String> complaints() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  /** Leaves a picture beside the logs. */
  void screenshot(String name) throws IOException {
    Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
  }

  @Override
  public void close() {
    driver.quit();
  }

  private static Optional<File> onPath(String... names) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .flatMap(folder -> Stream.of(names).map(name -> new File(folder, name)))
        .filter(File::canExecute)
        .findFirst();
  }
}
