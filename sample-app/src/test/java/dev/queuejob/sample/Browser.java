package dev.queuejob.sample;

import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.logging.Level;
import java.util.stream.Stream;

import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Assumptions;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

import org.springframework.util.Assert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/**
 * Headless Chromium from the path. Naming the driver keeps Selenium Manager from running,
 * and so from downloading anything or sending statistics.
 */
final class Browser implements AutoCloseable {

	private final ChromeDriver driver;

	/** Without a browser the test is skipped, or fails if {@code CI=true}. */
	Browser() {
		ChromeOptions options = new ChromeOptions().setBinary(onPath("chromium", "chromium-browser", "google-chrome"))
			.addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
					"--disable-dev-shm-usage", "--disable-background-networking", "--disable-component-update",
					"--window-size=1280,900");
		if ("root".equals(System.getProperty("user.name"))) {
			options.addArguments("--no-sandbox");
		}
		this.driver = new ChromeDriver(
				new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver")).build(), options);
	}

	private static File onPath(String... names) {
		Optional<File> found = Stream.of(names)
			.flatMap((name) -> Stream.of(System.getenv("PATH").split(File.pathSeparator))
				.map((folder) -> new File(folder, name)))
			.filter(File::canExecute)
			.findFirst();
		String missing = names[0] + " is not on the path. Debian's packages are chromium and chromium-driver.";
		Assert.state(found.isPresent() || !Boolean.parseBoolean(System.getenv("CI")), missing);
		Assumptions.assumeTrue(found.isPresent(), missing);
		return found.orElseThrow();
	}

	void open(String url) {
		driver.get(url);
	}

	/** Clicks the link or button that has this text, once there is one. */
	void click(String text) {
		click(By
			.xpath("(//dialog | //body[not(dialog)])//*[self::a or self::button][normalize-space() = '" + text + "']"));
	}

	void click(By target) {
		patiently().untilAsserted(() -> driver.findElement(target).click());
	}

	/** Presses Tab until the focus is on this text, and then Enter. */
	void tabToAndEnter(String text) {
		patiently().until(() -> {
			press(Keys.TAB);
			return driver.switchTo().activeElement().getText().equals(text);
		});
		press(Keys.ENTER);
	}

	void press(CharSequence... keys) {
		new Actions(driver).sendKeys(keys).perform();
	}

	/** Waits until the first element that matches shows all these texts. */
	void sees(String selector, String... texts) {
		patiently()
			.untilAsserted(() -> assertThat(driver.findElement(By.cssSelector(selector)).getText()).contains(texts));
	}

	List<WebElement> all(String selector) {
		return driver.findElements(By.cssSelector(selector));
	}

	/**
	 * Returns the console's errors since the last call, such as breaches of the policy.
	 */
	List<String> errors() {
		return driver.manage()
			.logs()
			.get(LogType.BROWSER)
			.getAll()
			.stream()
			.filter((entry) -> entry.getLevel().equals(Level.SEVERE))
			.map(LogEntry::getMessage)
			.toList();
	}

	private static ConditionFactory patiently() {
		return await().atMost(Duration.ofSeconds(30))
			.pollDelay(Duration.ZERO)
			.pollInterval(Duration.ofMillis(50))
			.ignoreExceptionsInstanceOf(WebDriverException.class);
	}

	@Override
	public void close() {
		driver.quit();
	}

}
