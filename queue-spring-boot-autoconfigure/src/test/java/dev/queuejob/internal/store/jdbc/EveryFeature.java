package dev.queuejob.internal.store.jdbc;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

import dev.queuejob.CancelResult;
import dev.queuejob.JobContext;
import dev.queuejob.JobInfo;
import dev.queuejob.JobQueue;
import dev.queuejob.JobQueues;
import dev.queuejob.JobState;
import dev.queuejob.JobTimers;
import dev.queuejob.QueueJob;
import dev.queuejob.QueueScheduled;
import dev.queuejob.TimerInfo;
import dev.queuejob.TimerSchedule;
import dev.queuejob.entity.EntityBackend;
import dev.queuejob.entity.EntityJob;
import dev.queuejob.entity.EntityJobs;
import dev.queuejob.entity.EntityQueue;
import dev.queuejob.internal.store.Delivery;
import dev.queuejob.internal.store.JobAction;
import dev.queuejob.internal.store.JobFeed;
import dev.queuejob.internal.store.JobFilter;
import dev.queuejob.internal.store.JobHeaders;
import dev.queuejob.internal.store.JobJournal;
import dev.queuejob.internal.store.JobJournal.ClaimedEntry;
import dev.queuejob.internal.store.JobStore;
import dev.queuejob.internal.store.JobWatches;
import dev.queuejob.internal.store.JournalEntry;
import dev.queuejob.internal.store.NewJob;
import dev.queuejob.internal.store.QueueSelection;
import dev.queuejob.internal.store.RetentionRule;
import dev.queuejob.internal.store.Settlement;
import dev.queuejob.internal.store.Subscription;
import dev.queuejob.internal.store.TransactionalJournal;
import dev.queuejob.internal.store.Transition;
import dev.queuejob.internal.store.Trimmable;
import dev.queuejob.internal.store.Wakeups;
import dev.queuejob.internal.support.JobIds;
import dev.queuejob.internal.worker.Workers;
import dev.queuejob.testing.SqlBackend;
import dev.queuejob.testing.TestNode;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import org.hibernate.annotations.EmbeddedColumnNaming;

import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.Assert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/** Takes a node on a database through everything that a job can do. */
final class EveryFeature {

	private EveryFeature() {
	}

	static void runOn(SqlBackend database, String... properties) {
		try (TestNode node = new TestNode(new EntityBackend(database))
			.beans(Handlers.class, EntityBackend.entities(Letter.class))
			.properties("queue.queues.limited.rate-limit.permits=100", "queue.defaults.retry.max-attempts=2",
					"queue.queues.limited.global-concurrency=2", "queue.defaults.retry.backoff=10ms")
			.properties(properties)
			.start()) {
			runJobs(node.queue("plain"));
			manageJobs(node.queue("plain"));
			selectJobs(node);
			keepJournals(node);
			for (String name : List.of("limited", "transactional")) {
				node.queue(name).enqueueAll(List.of("a", "b", "c"));
				awaitCount(node.queue(name), JobState.SUCCEEDED, 3);
			}
			runTimers(node);
			runEntities(node);
			((Trimmable) node.store("plain")).trim("plain", new RetentionRule(Duration.ZERO, 0, 0, Duration.ZERO));
			assertThat(node.queue("plain").counts()).containsEntry(JobState.SUCCEEDED, 0L);
			node.store("plain").ping();
			assertThat(node.bean(Workers.class).failures()).isEmpty();
		}
	}

	private static void runJobs(JobQueue<String> queue) {
		String awkward = queue.enqueue("it's \\ \"quoted\" ? :name \u00e9");
		queue.enqueueAll(Collections.nCopies(3, "few"));
		queue.enqueueAll(Collections.nCopies(60, "many"));
		queue.job("delayed").delay(Duration.ofMillis(50)).priority(3).enqueue();
		queue.job("timed").at(Instant.now()).orderKey("line").enqueue();
		queue.job("old").replaceKey("k").delay(Duration.ofHours(1)).enqueue();
		queue.job("new").replaceKey("k").orderKey("line").enqueue();
		awaitCount(queue, JobState.SUCCEEDED, 67);
		assertThat(queue.find(awkward)).map(JobInfo::payload).contains("\"it's \\\\ \\\"quoted\\\" ? :name \u00e9\"");
		assertThat(queue.findByKey("k")).map(JobInfo::payload).contains("\"new\"");
	}

	private static void manageJobs(JobQueue<String> queue) {
		queue.pause();
		String failing = queue.enqueue("fails");
		String cancelled = queue.job("later").uniqueKey("u").delay(Duration.ofHours(1)).enqueue();
		assertThat(queue.reprioritize(cancelled, 1)).isTrue();
		Instant dueAt = Instant.now().plusSeconds(60).truncatedTo(ChronoUnit.SECONDS);
		assertThat(queue.reschedule(cancelled, dueAt)).isTrue();
		assertThat(queue.find(cancelled)).get()
			.extracting(JobInfo::priority, JobInfo::scheduledAt)
			.containsExactly(1, dueAt);
		assertThat(queue.list(JobState.READY, 0, 5)).map(JobInfo::id).containsExactly(failing);
		assertThat(queue.list(JobState.SCHEDULED, 0, 5)).map(JobInfo::id).containsExactly(cancelled);
		assertThat(queue.cancelByKey("u")).isEqualTo(CancelResult.CANCELLED);
		queue.resume();
		awaitCount(queue, JobState.DEAD, 1);
		assertThat(queue.retryDead()).isOne();
		awaitCount(queue, JobState.DEAD, 1);
		assertThat(queue.list(JobState.DEAD, 0, 5).get(0).errors()).hasSize(4);
		assertThat(queue.list(JobState.SUCCEEDED, 0, 5)).hasSize(5);
		assertThat(queue.purgeDead()).isOne();
	}

	private static void selectJobs(TestNode node) {
		JobQueue<String> queue = node.queue("plain");
		JobStore store = node.store("plain");
		store.abilities().overrides().orElseThrow().setConcurrency("plain", 2);
		store.abilities().overrides().orElseThrow().setConcurrency("plain", null);
		queue.job("trimmed").tenant("acme").expireAfter(Duration.ofHours(1)).enqueue();
		queue.job("succeeds").tag("x").uniqueKey("s").enqueue();
		awaitCount(queue, JobState.SUCCEEDED, 69);
		queue.pause();
		queue.job("expires").tag("x").expireAfter(Duration.ofMillis(50)).enqueue();
		queue.job("old").tag("y").replaceKey("r").expireAfter(Duration.ofHours(1)).enqueue();
		queue.job("new").tag("x").replaceKey("r").delay(Duration.ofHours(1)).enqueue();
		queue.job("later").tag("x", "y").delay(Duration.ofHours(1)).enqueue();
		awaitCount(queue, JobState.CANCELLED, 2);
		QueueSelection tagged = new QueueSelection(store, "plain", byTags("x", "y"));
		assertThat(tagged.apply(JobAction.RUN_NOW)).isEqualTo(2);
		assertThat(tagged.apply(JobAction.CANCEL)).isEqualTo(2);
		QueueSelection all = new QueueSelection(store, "plain", JobFilter.ALL.withContent());
		assertThat(all.count()).isEqualTo(73);
		assertThat(all.page(TableScannerContract.START_OF_LARGE_QUEUE, 100).jobs()).hasSize(73);
		assertThat(new QueueSelection(store, "plain", byTags("x")).apply(JobAction.DELETE)).isEqualTo(4);
		assertThat(store.abilities().scanner().orElseThrow().queuesWithJobs()).contains("plain");
		NewJob deferred = NewJob.of("unconsumed", new byte[1]);
		assertThat(store.abilities().aliases().orElseThrow().enqueueDeferred(List.of(deferred))).hasSize(1);
		queue.resume();
	}

	/** Drives a queue that has no handler, as a workflow would. */
	private static void keepJournals(TestNode node) {
		JobStore store = node.store("flow");
		TransactionalJournal journal = store.abilities().transactionalJournal().orElseThrow();
		JobWatches watches = store.abilities().watches().orElseThrow();
		TransactionTemplate transactions = TransactionsContract.transactions(node);
		NewJob job = NewJob.of("flow", new byte[1]).withKey(new NewJob.Key("k", true)).withWatcher("it's \\ \"first\"");
		String id = store.enqueue(List.of(job)).get(0);
		transactions.executeWithoutResult((status) -> journal.append("flow", id, "old/", new byte[1]));
		store.enqueue(List.of(job.withId(JobIds.next()).withWatcher("second")));
		try (JobFeed feed = openFeed(store, "flow")) {
			Delivery claim = takeOne(feed, "flow");
			journal.record(List.of(new ClaimedEntry(claim, new JournalEntry("empty", new byte[0]), List.of("third"))));
			transactions.executeWithoutResult((status) -> journal
				.recordInTransaction(new ClaimedEntry(claim, new JournalEntry("large", new byte[5000]))));
			List<JobJournal.CountedEntry> children = Stream.of("a", "empty")
				.map((child) -> new JobJournal.CountedEntry(id, new JournalEntry(child, new byte[1]), "count", 1))
				.toList();
			assertThat(journal.addAndCount("flow", children)).containsOnly(1L);
			assertThat(journal.addAndCount("flow", children)).containsOnly(1L);
			journal.wake("flow", List.of(id));
			feed.settle(List.of(new Settlement(claim, Transition.suspend(Duration.ofHours(1)))));
			feed.settle(List.of(new Settlement(takeOne(feed, "flow"),
					Transition.success(new Transition.Result(new byte[2], true)))));
			assertThat(journal.read("flow", id, "", "", 1000)).map((entry) -> entry.value().length)
				.containsExactly(1, 1, 0, 5000, 2);
			store.enqueue(List.of(NewJob.of("flow", new byte[1]).withWatcher("child")));
			feed.settle(List.of(new Settlement(takeOne(feed, "flow"),
					Transition.success(new Transition.Result(new byte[2], false)))));
		}
		List<JobWatches.JobEnd> unacknowledged = new ArrayList<>();
		watches.forEachEnd("flow", unacknowledged::add);
		assertThat(unacknowledged).hasSize(4);
		List<JobWatches.JobEnd> ends = watches.claimEnds(Duration.ofHours(1));
		assertThat(ends).map(JobWatches.JobEnd::watcher)
			.containsExactlyInAnyOrder(job.watcher(), "second", "third", "child");
		watches.acknowledge(ends);
		store.abilities()
			.trimming()
			.orElseThrow()
			.trim("flow", new RetentionRule(Duration.ZERO, 0, 0, null, Duration.ofNanos(1000)));
		assertThat(journal.read("flow", id, "", "", 1000)).isEmpty();
	}

	private static JobFeed openFeed(JobStore store, String queue) {
		return store.open(List.of(new Subscription(queue, 1, 1, Duration.ofHours(1), null, null, null)), new Wakeups() {

			@Override
			public void ready(String name) {
			}

			@Override
			public void changed(String name) {
			}

		});
	}

	private static Delivery takeOne(JobFeed feed, String queue) {
		return await().pollInterval(Duration.ofMillis(20)).until(() -> {
			feed.poll(true);
			return feed.claim(queue, 1, 1000).deliveries();
		}, (jobs) -> !jobs.isEmpty()).get(0);
	}

	static JobFilter byTags(String... tags) {
		return JobFilter.ALL.withTerms(Stream.of(tags).map((tag) -> JobHeaders.term(JobHeaders.TAGS, tag)).toList());
	}

	private static void runTimers(TestNode node) {
		JobTimers timers = node.bean(JobTimers.class);
		timers.schedule(node.queue("limited"), "own", TimerSchedule.cron("0 0 0 1 1 *", ZoneOffset.UTC), "tick");
		assertThat(timers.trigger("limited", "own")).isTrue();
		awaitCount(node.queue("limited"), JobState.SUCCEEDED, 4);
		await().until(() -> node.bean(Handlers.class).ticks() >= 2);
		assertThat(timers.list(0, 5)).map(TimerInfo::name).containsExactly("often", "own");
		assertThat(timers.remove("limited", "own")).isTrue();
	}

	private static void runEntities(TestNode node) {
		EntityManager entities = SharedEntityManagerCreator
			.createSharedEntityManager(node.bean(EntityManagerFactory.class));
		new TransactionTemplate(node.bean(PlatformTransactionManager.class)).executeWithoutResult((status) -> {
			entities.persist(new Letter(1, EntityJob.ready()));
			entities.persist(new Letter(2, EntityJob.notQueued()));
		});
		assertThat(node.bean(EntityJobs.class).backfill(Letter.class, "post")).isOne();
		awaitCount(node.bean(JobQueues.class).get("letters", Letter.class), JobState.SUCCEEDED, 2);
	}

	private static void awaitCount(JobQueue<?> queue, JobState state, long count) {
		await().atMost(Duration.ofSeconds(30))
			.pollInterval(Duration.ofMillis(20))
			.dontCatchUncaughtExceptions()
			.untilAsserted(() -> assertThat(queue.counts()).containsEntry(state, count));
	}

	@Entity(name = "letter")
	static class Letter {

		@Id
		long id;

		@Embedded
		@EmbeddedColumnNaming("post_%s")
		EntityJob post;

		Letter() {
		}

		Letter(long id, EntityJob post) {
			this.id = id;
			this.post = post;
		}

	}

	static class Handlers {

		private final AtomicInteger ticks = new AtomicInteger();

		int ticks() {
			return ticks.get();
		}

		@QueueJob("plain")
		void plain(String payload, JobContext job) {
			job.progress(50, "Half");
			Assert.state(!payload.equals("fails"), "No");
		}

		@QueueJob("limited")
		void limited(String payload) {
		}

		@QueueJob(value = "transactional", transactional = true)
		void transactional(String payload) {
		}

		@QueueJob("letters")
		@EntityQueue(entity = Letter.class, state = "post")
		void post(Letter letter) {
		}

		@QueueScheduled(name = "often", fixedRate = 100)
		void tick() {
			ticks.incrementAndGet();
		}

	}

}
