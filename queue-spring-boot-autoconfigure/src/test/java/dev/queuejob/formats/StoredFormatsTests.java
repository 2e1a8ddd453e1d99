package dev.queuejob.formats;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

import dev.queuejob.JobError;
import dev.queuejob.JobInfo;
import dev.queuejob.JobQueue;
import dev.queuejob.JobState;
import dev.queuejob.JobTimers;
import dev.queuejob.TimerInfo;
import dev.queuejob.formats.Shop.Run;
import dev.queuejob.internal.client.QueueRegistry;
import dev.queuejob.testing.RedisProcess;
import dev.queuejob.testing.TestNode;
import liquibase.integration.spring.SpringLiquibase;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.skyscreamer.jsonassert.JSONAssert;
import org.skyscreamer.jsonassert.JSONCompareMode;

import org.springframework.core.io.DefaultResourceLoader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.tuple;

/**
 * Loads what each release stored into a real server. Every stored time has passed but for
 * {@link Shop#DISTANT}, so the date plays no part.
 */
class StoredFormatsTests {

	private final Shop shop = new Shop();

	static Stream<Fixture> fixtures() throws IOException {
		try (Stream<Path> releases = Files.list(Store.RELEASES)) {
			return releases.filter(Files::isDirectory)
				.map((release) -> release.getFileName().toString())
				.toList()
				.stream()
				.flatMap((release) -> Stream.of(Store.values()).map((store) -> new Fixture(release, store)));
		}
	}

	static Stream<Fixture> databases() throws IOException {
		return fixtures().filter((fixture) -> fixture.store().isSql());
	}

	static Stream<Fixture> fromFormat2On() throws IOException {
		return fixtures().filter((fixture) -> !fixture.release().equals("0.1"));
	}

	@ParameterizedTest
	@MethodSource("fromFormat2On")
	void contextResultsAndWorkflowsOpenWholeAndRun(Fixture fixture) throws Exception {
		try (Site site = fixture.store().newSite()) {
			site.load(fixture.dump());
			Checkouts.check(site, fixture.store());
		}
	}

	@ParameterizedTest
	@MethodSource("fixtures")
	void jobsAndTimersOpenWholeAndRun(Fixture fixture) throws Exception {
		Store store = fixture.store();
		try (Site site = store.newSite()) {
			site.load(fixture.dump());
			List<TimerInfo> timers;
			try (TestNode reader = site.node(shop).properties("queue.worker.enabled=false").start()) {
				// A later release may show more of each.
				JSONAssert.assertEquals(Files.readString(store.listing(fixture.release())), Listing.of(reader, store),
						JSONCompareMode.STRICT_ORDER);
				timers = reader.bean(JobTimers.class).list(0, 100);
				if (store.hasEverything()) {
					keysStillHold(reader);
				}
			}
			try (TestNode worker = site.node(shop)
				.properties(store.hasEverything() ? "queue.queues.mail.rate-limit.permits=100" : "")
				.start()) {
				mailRuns(worker, store);
				printsRunInOrder(store);
				timersGoOn(timers);
				if (store.isSql()) {
					rowsRun(worker);
				}
				thePauseHoldsUntilItIsEnded(worker);
			}
		}
	}

	private static void keysStillHold(TestNode node) {
		JobQueue<String> prints = node.queue("prints");
		String unique = prints.findByKey("cl\u00e9").orElseThrow().id();
		String replaceable = prints.findByKey("draft").orElseThrow().id();
		assertThat(prints.job("duplicate").uniqueKey("cl\u00e9").enqueue()).isEqualTo(unique);
		assertThat(prints.job("replacement").replaceKey("draft").enqueue()).isEqualTo(replaceable);
		assertThat(node.queue("mail").findByKey("once")).map(JobInfo::state).contains(JobState.SUCCEEDED);
		prints.job("last in line").orderKey("account").priority(1000).enqueue();
	}

	private void mailRuns(TestNode node, Store store) {
		unfinishedJobsRun(node, "mail", List.of());
		assertThat(run("mail", "ready").headers()).containsAllEntriesOf(Shop.TRACE);
		assertThat(run("mail", "retrying").errors()).containsExactly(Shop.ERROR);
		assertThat(run("mail", "dead").errors()).containsExactly(Shop.ERROR);
		if (store.hasEverything()) {
			assertThat(node.queue("mail").list(JobState.SCHEDULED, 0, 100)).extracting(JobInfo::scheduledAt)
				.containsExactly(Shop.DISTANT);
			awaitCancelled(node, "mail");
		}
	}

	private void rowsRun(TestNode node) {
		unfinishedJobsRun(node, "scans", List.of("requested again"));
		assertThat(run("scans", "retrying").errors()).extracting(JobError::type, JobError::at)
			.containsExactly(tuple(Shop.ERROR.type(), Shop.ERROR.at()));
		awaitCancelled(node, "scans");
	}

	/** The dead letter runs only when it is retried, and nothing else runs at all. */
	private void unfinishedJobsRun(TestNode node, String queue, List<String> further) {
		List<String> expected = new ArrayList<>(List.of("ready", "delayed", "retrying", "abandoned"));
		expected.addAll(further);
		eventually(() -> assertThat(payloads(queue)).containsExactlyInAnyOrderElementsOf(expected));
		assertThat(node.bean(QueueRegistry.class).named(queue).retryDead()).isOne();
		expected.add("dead");
		eventually(() -> assertThat(payloads(queue)).containsExactlyInAnyOrderElementsOf(expected));
		assertThat(shop.runs(queue)).extracting(Run::payload, Run::attempt, Run::crashes)
			.contains(tuple("ready", 1, 0), tuple("delayed", 1, 0), tuple("retrying", 2, 0), tuple("abandoned", 1, 1),
					tuple("dead", 1, 0));
	}

	/** The job that was asked to stop has joined the one that was cancelled. */
	private static void awaitCancelled(TestNode node, String queue) {
		eventually(() -> assertThat(node.bean(QueueRegistry.class).named(queue).list(JobState.CANCELLED, 0, 100))
			.anyMatch((job) -> (job.id() + job.payload()).contains("asked to stop")));
	}

	private void printsRunInOrder(Store store) {
		List<String> expected = store.hasEverything() ? List.of("high", "low", "unique", "replacement", "first in line",
				"second in line", "third in line", "last in line") : List.of("high", "low");
		eventually(() -> assertThat(payloads("prints")).containsExactlyInAnyOrderElementsOf(expected));
		assertThat(payloads("prints")).startsWith("high", "low")
			.filteredOn((payload) -> payload.endsWith("in line"))
			.isEqualTo(expected.stream().filter((payload) -> payload.endsWith("in line")).toList());
	}

	/** A timer that had started afresh would not catch up with its stored next tick. */
	private void timersGoOn(List<TimerInfo> timers) {
		assertThat(timers).isNotEmpty();
		for (TimerInfo timer : timers) {
			eventually(() -> assertThat(shop.runs(timer.queue())).extracting(Run::payload, Run::scheduledAt)
				.contains(tuple(timer.annotated() ? "tick" : "digest", timer.nextRunAt())));
		}
		eventually(() -> assertThat(shop.runs(Shop.TICKS)).extracting(Run::scheduledAt)
			.contains(timers.get(0).lastRunAt()));
	}

	private void thePauseHoldsUntilItIsEnded(TestNode node) {
		assertThat(node.store("orders").status("orders", 1).paused()).isTrue();
		assertThat(shop.runs("orders")).isEmpty();
		node.bean(QueueRegistry.class).named("orders").resume();
		eventually(() -> assertThat(shop.runs("orders")).extracting(Run::payload).containsExactly(Shop.ORDER));
	}

	@ParameterizedTest
	@MethodSource("databases")
	void theOutboxIsRelayed(Fixture fixture) throws Exception {
		try (SqlSite site = (SqlSite) fixture.store().newSite(); RedisProcess redis = RedisProcess.server().start()) {
			site.load(fixture.dump());
			try (TestNode node = site.nodeWithOutboxFor(redis).start()) {
				JobQueue<String> remote = node.queue("remote");
				eventually(() -> assertThat(remote.list(JobState.READY, 0, 100))
					.extracting(JobInfo::payload, JobInfo::priority, JobInfo::key, JobInfo::orderKey)
					.containsExactlyInAnyOrder(tuple("\"plain\"", 0, null, null),
							tuple("\"keyed\"", 5, "cl\u00e9", "account"), tuple("\"delayed\"", 0, "draft", "draft"),
							tuple("\"timed\"", 0, null, null)));
				assertThat(remote.list(JobState.READY, 0, 100)).extracting(JobInfo::scheduledAt)
					.contains(Shop.ORDER.placedAt().minusNanos(789));
			}
		}
	}

	/** Liquibase refuses a changelog in which a change that has run was edited since. */
	@ParameterizedTest
	@MethodSource("databases")
	void theChangelogAgreesWithItsHistory(Fixture fixture) throws Exception {
		try (SqlSite site = (SqlSite) fixture.store().newSite()) {
			site.load(fixture.dump());
			assertThat(site.backend().jdbc().sql("select md5sum from queue_changelog").query(String.class).list())
				.isNotEmpty()
				.doesNotContainNull();
			SpringLiquibase liquibase = new SpringLiquibase();
			liquibase.setDataSource(site.backend().dataSource());
			liquibase.setResourceLoader(new DefaultResourceLoader());
			liquibase.setChangeLog("classpath:dev/queuejob/schema/changelog.xml");
			liquibase.setDatabaseChangeLogTable("queue_changelog");
			liquibase.setAnalyticsEnabled(false);
			assertThatNoException().isThrownBy(liquibase::afterPropertiesSet);
		}
	}

	private List<String> payloads(String queue) {
		return shop.runs(queue).stream().map((run) -> (String) run.payload()).toList();
	}

	private Run run(String queue, String payload) {
		return shop.runs(queue).get(payloads(queue).indexOf(payload));
	}

	private static void eventually(ThrowingRunnable assertion) {
		Awaitility.await().dontCatchUncaughtExceptions().atMost(Duration.ofSeconds(30)).untilAsserted(assertion);
	}

	record Fixture(String release, Store store) {

		String dump() throws IOException {
			return Files.readString(store.dump(release));
		}

	}

}
