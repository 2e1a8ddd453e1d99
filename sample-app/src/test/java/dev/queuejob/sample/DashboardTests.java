package dev.queuejob.sample;

import java.time.Duration;

import dev.queuejob.JobInfo;
import dev.queuejob.JobQueue;
import dev.queuejob.JobState;
import dev.queuejob.JobTimers;
import dev.queuejob.TimerSchedule;
import jakarta.servlet.Filter;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.test.annotation.DirtiesContext;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/** Uses the dashboard in a real browser, behind a context path and CSRF protection. */
@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
		properties = { "spring.datasource.url=jdbc:h2:mem:dashboard", "server.servlet.context-path=/photos" })
@DirtiesContext
class DashboardTests {

	private static final String MARKUP = "<img src=x><b>poster</b>";

	@AutoClose
	private static Browser browser;

	@Autowired
	private JobQueue<PrintOrders.Order> orders;

	@Autowired
	private PrintOrders printShop;

	private String dashboard;

	@BeforeAll
	static void startTheBrowser() {
		browser = new Browser();
	}

	@BeforeEach
	void openTheDashboard(@LocalServerPort int port) {
		dashboard = "http://127.0.0.1:" + port + "/photos/actuator/queuedashboard";
		browser.open(dashboard);
		browser.errors();
	}

	private JobInfo job(String id) {
		return orders.find(id).orElseThrow();
	}

	private String deadLetter(String size) {
		String id = orders.enqueue(new PrintOrders.Order(9_007_199_254_740_993L, size, 1));
		await().atMost(Duration.ofSeconds(30)).until(() -> job(id).state() == JobState.DEAD);
		return id;
	}

	@Test
	void findsADeadJobReadsItsErrorRetriesItAndSeesItSucceed() {
		String id = deadLetter(MARKUP);
		browser.click(By.cssSelector("a[title='Dead jobs of print-order']"));
		browser.sees("tr[data-key='" + id + "']", "PermanentJobException The print shop has no size " + MARKUP);
		assertThat(browser.all("main img")).isEmpty();

		browser.click(By.cssSelector("a[title='" + id + "']"));
		browser.sees("pre.trace", "The print shop has no size " + MARKUP, "PrintOrders.submit");
		browser.sees("pre.payload", "\"size\": \"" + MARKUP + "\"", "\"memberId\": 9007199254740993");
		assertThat(browser.all("main img, pre b")).isEmpty();

		printShop.offer(MARKUP);
		browser.click("Retry");
		browser.sees(".heading .badge", "Succeeded");
		assertThat(job(id).state()).isEqualTo(JobState.SUCCEEDED);
		assertThat(browser.errors()).isEmpty();
	}

	@Test
	void deletesDeadLettersByKeyboardAndOnlyOnceThatIsConfirmed() {
		String id = deadLetter("mural");
		browser.tabToAndEnter("print-order");
		browser.tabToAndEnter("Delete all");
		browser.sees("dialog", "Delete every dead letter of print-order?");
		// The focus starts on the harmless button.
		browser.press(Keys.ENTER);
		await().until(() -> browser.all("dialog").isEmpty());
		browser.sees("tr[data-key='" + id + "']", "mural");
		assertThat(orders.find(id)).isPresent();

		browser.press(Keys.ENTER);
		browser.sees("dialog", "lost for good");
		browser.press(Keys.TAB, Keys.ENTER);
		browser.sees(".empty", "No dead jobs");
		assertThat(orders.find(id)).isEmpty();
	}

	@Test
	void pausesAQueueAndReprioritizesAndCancelsAWaitingJob() {
		browser.click("print-order");
		browser.click("Pause");
		browser.click("Pause");
		browser.sees(".heading", "Paused");
		String id = orders.enqueue(new PrintOrders.Order(1, "10x15", 1));
		browser.open(dashboard + "#/job?name=print-order&id=" + id);
		browser.click("Priority");
		browser.press(Keys.END, Keys.BACK_SPACE, "42", Keys.ENTER);
		browser.sees("#toast", "has priority 42");
		browser.click("Cancel");
		browser.click("Cancel the job");
		browser.sees(".heading .badge", "Cancelled");
		assertThat(job(id)).extracting(JobInfo::state, JobInfo::priority).containsExactly(JobState.CANCELLED, 42);
		browser.click("print-order");
		browser.click("Resume");
		browser.sees("#toast", "Resumed");
		assertThat(browser.errors()).isEmpty();
	}

	@Test
	void writesWhereSpringSecurityExpectsTheTokenFromItsCookie() {
		browser.open(dashboard + "#/queue?name=tips-email");
		SecurityRules.spa = true;
		try {
			browser.click("Pause");
			browser.click("Pause");
			browser.sees(".heading", "Paused");
		}
		finally {
			SecurityRules.spa = false;
		}
	}

	@Test
	void runsATimerAndFollowsItsJob(@Autowired JobTimers timers) {
		timers.schedule(orders, "<i>monthly", TimerSchedule.fixedRate(Duration.ofDays(30)),
				new PrintOrders.Order(1, "13x18", 1));
		String row = "tr[data-key='print-order/<i>monthly']";
		browser.click("Timers");
		browser.sees(row, "<i>monthly", "every 720h", "never");
		browser.click(By.cssSelector(row + " button"));
		browser.click("Run now");
		browser.click(By.cssSelector(row + " a time"));
		browser.sees("pre.payload", "13x18");
		browser.sees(".heading .badge", "Succeeded");
	}

	@Test
	void saysWhenThereIsNothingAtAnAddress() {
		browser.open(dashboard + "#/job?name=print-order&id=%3Cb%3E1%2F2");
		browser.sees(".empty", "There is no job '<b>1/2' in queue 'print-order'");
	}

	@TestConfiguration(proxyBeanMethods = false)
	@EnableWebSecurity
	static class SecurityRules {

		static volatile boolean spa;

		@Bean
		@Order(0)
		SecurityFilterChain tokenInACookie(HttpSecurity http) {
			return http.securityMatcher((request) -> spa).csrf((csrf) -> csrf.spa()).build();
		}

		@Bean
		SecurityFilterChain tokenInTheSession(HttpSecurity http) {
			return http.build();
		}

		/** The sample has no security starter to do this. */
		@Bean
		FilterRegistrationBean<Filter> securityFirst(@Qualifier("springSecurityFilterChain") Filter filter) {
			FilterRegistrationBean<Filter> registration = new FilterRegistrationBean<>(filter);
			registration.setOrder(-100);
			return registration;
		}

	}

}
