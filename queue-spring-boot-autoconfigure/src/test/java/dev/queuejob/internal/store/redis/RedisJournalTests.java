package dev.queuejob.internal.store.redis;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

import dev.queuejob.JobState;
import dev.queuejob.internal.store.JobAction;
import dev.queuejob.internal.store.JobDirectory;
import dev.queuejob.internal.store.JobFeed;
import dev.queuejob.internal.store.JobJournal;
import dev.queuejob.internal.store.JobWatches;
import dev.queuejob.internal.store.JobWatches.JobEnd;
import dev.queuejob.internal.store.JournalEntry;
import dev.queuejob.internal.store.NewJob;
import dev.queuejob.internal.store.RetentionRule;
import dev.queuejob.internal.store.Settlement;
import dev.queuejob.internal.store.Transition;
import dev.queuejob.testing.RedisProcess;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/** What journals, results and ends depend on in the way that Redis stores them. */
class RedisJournalTests extends OwnRedisTest {

	private static final Duration HOUR = Duration.ofHours(1);

	private static final Transition WITH_RESULT = Transition.success(new Transition.Result(new byte[1], true));

	private RedisProcess redis;

	private JobDirectory store;

	private JobJournal journal;

	private JobFeed feed;

	@BeforeEach
	void startARedis() {
		redis = use(RedisProcess.server()).start();
		store = (JobDirectory) node().start().store(name);
		journal = store.abilities().journal().orElseThrow();
		feed = closeLater(Feeds.open(store, List.of(name)));
	}

	private NewJob job() {
		return NewJob.of(name, new byte[1]);
	}

	private String finish(NewJob job, Transition transition) {
		store.enqueue(List.of(job));
		feed.settle(List.of(new Settlement(feed.claim(name, 1, 1).deliveries().get(0), transition)));
		return job.id();
	}

	private void addEntries(String id, int thousands) {
		for (String batch : numbers(thousands)) {
			journal.addAndCount(name,
					numbers(1000).stream()
						.map((each) -> new JobJournal.CountedEntry(id,
								new JournalEntry(batch + "/" + each, new byte[1]), "count", 1))
						.toList());
		}
	}

	private int storedEntries() {
		return Integer
			.parseInt(redis.cli("hlen", backend().properties().get("queue.namespace") + ":{" + name + "}:journal"));
	}

	@Test
	void aSharedWatcherIsStoredOnceAndGoesWithItsLastJob() {
		String watchers = backend().properties().get("queue.namespace") + ":{" + name + "}:watchers";
		List<NewJob> jobs = numbers(3).stream().map((each) -> job().withWatcher("shared")).toList();
		store.enqueue(jobs);
		store.enqueue(jobs);
		for (NewJob job : jobs) {
			assertThat(redis.cli("hlen", watchers)).isEqualTo("2");
			store.cancel(name, job.id());
		}
		assertThat(redis.cli("exists", watchers)).isEqualTo("0");
	}

	@Test
	void aLongJournalIsDeletedInParts() {
		NewJob.Key key = new NewJob.Key("k", true);
		String id = store.enqueue(List.of(job().withKey(key))).get(0);
		addEntries(id, 9);
		store.enqueue(List.of(job().withKey(key)));
		assertThat(journal.read(name, id, "", "", 1)).isEmpty();
		addEntries(id, 1);
		store.trim(name, new RetentionRule(HOUR, 1, null));
		assertThat(storedEntries()).isEqualTo(1001);
		addEntries(id, 9);
		redis.cli("config", "resetstat");
		store.abilities().scanner().orElseThrow().change(name, JobAction.DELETE, Set.of(JobState.READY), List.of(id));
		assertThat(storedEntries()).isZero();
		assertThat(redis.cli("info", "commandstats")).contains("cmdstat_lrange:calls=3,");
	}

	@Test
	void makingRoomSparesTheJobsThatMustStay() {
		String plain = finish(job(), Transition.SUCCESS);
		String beforeAnyTrim = finish(job(), WITH_RESULT);
		fillUp();
		assertThat(store.find(name, plain)).isEmpty();
		String young = finish(job(), Transition.SUCCESS);
		String cancelled = finish(job(), Transition.EXPIRED);
		store.trim(name, new RetentionRule(HOUR, 10, null, null, HOUR));
		fillUp();
		assertThat(store.find(name, cancelled)).isEmpty();
		assertThat(store.find(name, young)).isPresent();
		assertThat(journal.read(name, beforeAnyTrim, "", "", 1)).hasSize(1);
		store.trim(name, new RetentionRule(HOUR, 10, null, null, Duration.ofNanos(1000)));
		fillUp();
		assertThat(store.status(name, 1).counts()).containsEntry(JobState.SUCCEEDED, 0L);
		assertThat(storedEntries()).isZero();
	}

	private void fillUp() {
		redis.cli("config", "set", "maxmemory", "1");
		assertThatThrownBy(() -> store.enqueue(List.of(job()))).hasStackTraceContaining("OOM");
		redis.cli("config", "set", "maxmemory", "0");
	}

	@Test
	void theCapStillHoldsForCancelledJobsBehindAResultThatMustStay() {
		List<String> ids = List.of(WITH_RESULT, Transition.EXPIRED, Transition.EXPIRED, WITH_RESULT)
			.stream()
			.map((end) -> finish(job(), end))
			.toList();
		store.trim(name, new RetentionRule(HOUR, 2, null, null, HOUR));
		assertThat(ids).map((id) -> store.find(name, id).isPresent()).containsExactly(true, false, true, true);
	}

	@Test
	void anotherNodeTakesTheManyEndsOfOneJobInBatches() {
		NewJob.Key key = new NewJob.Key("k", false);
		store.enqueue(numbers(5100).stream().map((watcher) -> job().withKey(key).withWatcher(watcher)).toList());
		finish(job().withKey(key), WITH_RESULT);
		JobWatches watches = node().start().store(name).abilities().watches().orElseThrow();
		List<JobEnd> ends = new ArrayList<>();
		for (int size : List.of(5000, 100, 0)) {
			List<JobEnd> batch = watches.claimEnds(HOUR);
			assertThat(batch).hasSize(size).allMatch((end) -> end.result() != null);
			ends.addAll(batch);
		}
		assertThat(ends.stream().map(JobEnd::watcher).sorted()).isEqualTo(numbers(5100).stream().sorted().toList());
		watches.acknowledge(ends.subList(0, 1001));
		List<String> left = new ArrayList<>();
		watches.forEachEnd(name, (end) -> left.add(end.watcher()));
		assertThat(left).hasSize(4100).contains(ends.get(1000).watcher()).doesNotContain(ends.get(999).watcher());
	}

}
