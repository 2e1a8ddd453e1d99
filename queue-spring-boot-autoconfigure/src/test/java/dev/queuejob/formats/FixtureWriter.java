package dev.queuejob.formats;

import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

import dev.queuejob.JobProgress;
import dev.queuejob.JobQueue;
import dev.queuejob.JobQueues;
import dev.queuejob.JobTimers;
import dev.queuejob.QueueScheduled.Overlap;
import dev.queuejob.TimerSchedule;
import dev.queuejob.entity.EntityJob;
import dev.queuejob.entity.EntityJobs;
import dev.queuejob.internal.outbox.OutboxRelays;
import dev.queuejob.internal.store.Batches;
import dev.queuejob.internal.store.Delivery;
import dev.queuejob.internal.store.Due;
import dev.queuejob.internal.store.JobDirectory;
import dev.queuejob.internal.store.JobFeed;
import dev.queuejob.internal.store.JobStore;
import dev.queuejob.internal.store.NewJob;
import dev.queuejob.internal.store.RateLimit;
import dev.queuejob.internal.store.Settlement;
import dev.queuejob.internal.store.Subscription;
import dev.queuejob.internal.store.Transition;
import dev.queuejob.internal.store.Wakeups;
import dev.queuejob.testing.RedisProcess;
import dev.queuejob.testing.TestNode;
import jakarta.persistence.EntityManagerFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.Assert;

import static org.awaitility.Awaitility.await;

/**
 * Writes the fixtures of the release that the system property {@code release} names. It
 * is no test, and runs only when it is asked for by name: see CONTRIBUTING.md. It plays
 * the worker by hand, so that each job stays in the state that it is meant to show.
 */
class FixtureWriter implements Wakeups {

	/**
	 * Every lease, delay and back-off. RabbitMQ counts it from the load again, so it is
	 * short, but it must outlast the dump in one delay level.
	 */
	private static final Duration WAIT = Duration.ofMillis(4200);

	private TestNode node;

	@ParameterizedTest
	@EnumSource
	void write(Store store) throws Exception {
		String release = System.getProperty("release");
		Assert.hasText(release, "Name the release, as in -Drelease=0.2");
		Files.createDirectories(store.dump(release).getParent());
		try (Site site = store.newSite()) {
			if (store.hasEverything()) {
				Checkouts.addWorkflow(site);
			}
			try (TestNode started = site.writer().start()) {
				node = started;
				addWaitingJobs();
				Checkouts.addLetter(node, store);
				if (store.hasEverything()) {
					addKeysAndRunTimeTimer();
				}
				if (store.isSql()) {
					addRows();
				}
				addMail(store);
				if (store.hasEverything()) {
					// From here on, the passing of time changes nothing in the listing.
					Thread.sleep(WAIT.toMillis());
				}
				Files.writeString(store.listing(release), Listing.of(node, store));
			}
			if (site instanceof SqlSite database) {
				addToOutbox(database);
			}
			Files.writeString(store.dump(release), site.dump());
		}
	}

	private void addWaitingJobs() {
		node.queue("prints").job("low").priority(1).enqueue();
		node.queue("prints").job("high").priority(9).enqueue();
		JobQueue<Shop.Order> orders = node.bean(JobQueues.class).get("orders", Shop.Order.class);
		orders.pause();
		orders.enqueue(Shop.ORDER);
		node.bean(JobTimers.class).trigger("report");
	}

	private void addKeysAndRunTimeTimer() {
		JobQueue<String> prints = node.queue("prints");
		prints.job("unique").uniqueKey("cl\u00e9").enqueue();
		prints.job("replaceable").replaceKey("draft").enqueue();
		prints.job("first in line").orderKey("account").priority(-1000).enqueue();
		prints.job("second in line").uniqueKey("second").orderKey("account").priority(1000).enqueue();
		try (JobFeed feed = open("prints", null)) {
			feed.poll(false);
		}
		// No worker has seen this one yet.
		prints.job("third in line").orderKey("account").priority(1000).enqueue();
		// A timer also stores the schedules that it has had.
		for (TimerSchedule schedule : List.of(TimerSchedule.fixedDelay(Duration.ofHours(1)),
				TimerSchedule.fixedRate(Duration.ofSeconds(1)).withOverlap(Overlap.ALLOW))) {
			node.bean(JobTimers.class).schedule(node.queue("digests"), "customer-7", schedule, "digest");
		}
	}

	private void addRows() {
		try (JobFeed feed = open("scans", null)) {
			UnaryOperator<String> add = (id) -> save(id, EntityJob.ready());
			claim(feed, "scans", add.apply("requested again"));
			node.bean(EntityJobs.class).request(Scan.class, "ocr", "requested again");
			addEndings(feed, "scans", add);
			addFailures(feed, "scans", add);
		}
		save("ready", EntityJob.ready());
		save("delayed", EntityJob.delayed(WAIT));
		save("not queued", EntityJob.notQueued());
	}

	private String save(String id, EntityJob job) {
		node.bean(EntityManagerFactory.class).runInTransaction((entities) -> entities.persist(Scan.of(id, job)));
		return id;
	}

	private void addMail(Store store) {
		UnaryOperator<String> add = (payload) -> enqueue(mail(payload));
		try (JobFeed feed = open("mail", store.hasEverything() ? new RateLimit(100, Duration.ofSeconds(1)) : null)) {
			if (node.store("mail") instanceof JobDirectory directory) {
				Delivery keyed = claim(feed, "mail",
						node.queue("mail").job("succeeded with a key").uniqueKey("once").enqueue());
				directory.saveProgress(Map.of(keyed, new JobProgress(40, "Page 2 of 5")));
				settle(feed, keyed, Transition.SUCCESS);
				addEndings(feed, "mail", add);
			}
			addFailures(feed, "mail", add);
		}
		enqueue(mail("ready").withHeaders(Shop.TRACE));
		enqueue(mail("delayed").withDue(Due.after(WAIT)));
		enqueue(mail("distant").withDue(Due.at(Shop.DISTANT)));
	}

	private static NewJob mail(String payload) {
		return NewJob.of("mail", Site.bytes('"' + payload + '"'));
	}

	private String enqueue(NewJob job) {
		return node.store(job.queue()).enqueue(List.of(job)).get(0);
	}

	private void addEndings(JobFeed feed, String queue, UnaryOperator<String> add) {
		JobDirectory directory = (JobDirectory) node.store(queue);
		settle(feed, claim(feed, queue, add.apply("succeeded")), Transition.SUCCESS);
		directory.cancel(queue, add.apply("cancelled"));
		directory.cancel(queue, claim(feed, queue, add.apply("asked to stop")).id());
	}

	private void addFailures(JobFeed feed, String queue, UnaryOperator<String> add) {
		settle(feed, claim(feed, queue, add.apply("dead")), Transition.dead(List.of(Shop.ERROR)));
		claim(feed, queue, add.apply("abandoned"));
		settle(feed, claim(feed, queue, add.apply("retrying")), Transition.retry(WAIT, List.of(Shop.ERROR)));
	}

	private static void addToOutbox(SqlSite database) {
		try (RedisProcess redis = RedisProcess.server().start();
				TestNode node = database.nodeWithOutboxFor(redis).start()) {
			node.bean(OutboxRelays.class).stop();
			JobQueue<String> remote = node.queue("remote");
			node.bean(TransactionTemplate.class).executeWithoutResult((transaction) -> {
				remote.enqueue("plain");
				remote.job("keyed").priority(5).uniqueKey("cl\u00e9").orderKey("account").enqueue();
				remote.job("delayed").replaceKey("draft").delay(WAIT).enqueue();
				remote.job("timed").at(Shop.ORDER.placedAt().minusNanos(789)).enqueue();
			});
		}
	}

	private JobFeed open(String queue, RateLimit rateLimit) {
		JobStore store = node.store(queue);
		return store.open(List.of(new Subscription(queue, 2, 1, WAIT, null, null, rateLimit)), this);
	}

	private static Delivery claim(JobFeed feed, String queue, String id) {
		Delivery delivery = await().until(() -> {
			feed.poll(false);
			return feed.claim(queue, 1, Batches.MAX_BYTES).deliveries();
		}, (deliveries) -> !deliveries.isEmpty()).get(0);
		Assert.state(delivery.id().equals(id), () -> "Claimed " + delivery.id() + " instead of " + id);
		return delivery;
	}

	private static void settle(JobFeed feed, Delivery delivery, Transition transition) {
		JobFeed.SettleResult settled = feed.settle(List.of(new Settlement(delivery, transition))).get(0);
		Assert.state(settled == JobFeed.SettleResult.SAVED, () -> delivery.id() + " was " + settled);
	}

	@Override
	public void ready(String queue) {
	}

	@Override
	public void changed(String queue) {
	}

}
