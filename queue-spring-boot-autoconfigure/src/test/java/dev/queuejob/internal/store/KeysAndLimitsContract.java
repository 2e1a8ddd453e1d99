package dev.queuejob.internal.store;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

import dev.queuejob.JobInfo;
import dev.queuejob.JobState;
import dev.queuejob.testing.TestBackend;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/** What a store must do if it accepts keys and cluster-wide limits. */
public abstract class KeysAndLimitsContract extends StoreTest {

	protected KeysAndLimitsContract(Supplier<? extends TestBackend> backends) {
		super(backends);
	}

	private JobDirectory directory() {
		return (JobDirectory) store;
	}

	private NewJob unique(String payload, String key) {
		return job(payload).withKey(new NewJob.Key(key, false));
	}

	private NewJob replacing(String payload, String key) {
		return job(payload).withKey(new NewJob.Key(key, true));
	}

	@Test
	void aUniqueKeyHoldsUntilItsJobIsFinished() {
		String first = enqueue(unique("first", "k"));
		assertThat(enqueue(unique("waiting", "k"))).isEqualTo(first);
		JobFeed feed = feed();
		Delivery delivery = takeOne(feed);
		assertThat(enqueue(unique("running", "k"))).isEqualTo(first);
		settle(feed, delivery, Transition.retry(Duration.ZERO, ERRORS));
		assertThat(enqueue(unique("retrying", "k"))).isEqualTo(first);
		settle(feed, takeOne(feed), Transition.SUCCESS);
		assertThat(directory().holderOf(name, "k")).contains(first);
		String second = enqueue(unique("second", "k"));
		assertThat(directory().holderOf(name, "k")).contains(second);
		assertThat(directory().find(name, second).orElseThrow().key()).isEqualTo("k");
		assertThat(payloads(claim(feed, 10))).containsExactly("second");
	}

	@Test
	void comparesKeysByteForByteWithinTheirQueue() {
		List<String> keys = List.of("a", "A", "a ", "\u00e1", "a\u0000", "a\u0000b", "{a}:'\"",
				"\ud83d\ude00".repeat(255));
		assertThat(keys.stream().map((key) -> enqueue(unique("x", key).withOrderKey(key)))).doesNotHaveDuplicates();
		NewJob elsewhere = NewJob.of(name + "-other", new byte[1]).withKey(new NewJob.Key("a", false));
		assertThat(enqueue(elsewhere)).isEqualTo(elsewhere.id());
		assertThat(take(feed(), keys.size())).map((job) -> directory().find(name, job.id()).orElseThrow().key())
			.isEqualTo(keys);
	}

	@Test
	void threadsRacingOnAUniqueKeyMakeOneJob() throws Exception {
		JobFeed feed = feed();
		for (int round = 0; round < 5; round++) {
			assertThat(Set.copyOf(race(16, () -> enqueue(unique("x", "k"))))).hasSize(1);
			List<Delivery> deliveries = claim(feed, 10);
			assertThat(deliveries).hasSize(1);
			settleAll(feed, deliveries, Transition.SUCCESS);
		}
	}

	@Test
	void aKeyGoesWithItsTrimmedJobButNotWithAnEarlierHolder() {
		JobFeed feed = feed();
		store.enqueue(List.of(unique("a", "gone"), unique("b", "kept")));
		settleAll(feed, take(feed, 2), Transition.SUCCESS);
		String successor = enqueue(unique("c", "kept"));
		directory().trim(name, new RetentionRule(LONG, 0, null));
		assertThat(directory().holderOf(name, "gone")).isEmpty();
		assertThat(directory().holderOf(name, "kept")).contains(successor);
	}

	@Test
	void aReplaceKeyChangesTheWaitingJob() {
		String id = enqueue(replacing("old", "k"));
		JobFeed feed = feed();
		feed.poll(true);
		assertThat(enqueue(replacing("later", "k").withDue(Due.after(LONG)))).isEqualTo(id);
		assertNothingToClaim(feed);
		assertThat(enqueue(replacing("new", "k").withPriority(3))).isEqualTo(id);
		Delivery delivery = takeOne(feed);
		assertThat(payloads(List.of(delivery))).containsExactly("new");
		assertThat(directory().find(name, id).orElseThrow().priority()).isEqualTo(3);
		settle(feed, delivery, Transition.retry(LONG, ERRORS));
		assertThat(enqueue(replacing("fresh", "k"))).isEqualTo(id);
		assertThat(takeOne(feed).attempt()).isOne();
	}

	@Test
	void oneMoreRunFollowsARunningJobThatIsReplaced() {
		String first = enqueue(replacing("first", "k"));
		JobFeed feed = feed();
		Delivery running = takeOne(feed);
		String follower = enqueue(replacing("second", "k"));
		assertThat(enqueue(replacing("third", "k"))).isEqualTo(follower).isNotEqualTo(first);
		assertNothingToClaim(feed);
		settle(feed, running, Transition.SUCCESS);
		assertThat(payloads(take(feed, 1))).containsExactly("third");
		assertNothingToClaim(feed);
	}

	@Test
	void aReplacedJobThatFailsMakesWayForItsReplacement() {
		String stale = enqueue(replacing("stale", "k"));
		JobFeed feed = feed();
		Delivery running = takeOne(feed);
		enqueue(replacing("corrected", "k"));
		settle(feed, running, Transition.retry(LONG, ERRORS));
		assertThat(payloads(take(feed, 1))).containsExactly("corrected");
		assertThat(directory().find(name, stale)).map(JobInfo::state).contains(JobState.CANCELLED);
	}

	@ParameterizedTest(name = "holder has an order key: {0}")
	@ValueSource(booleans = { true, false })
	void aReplacementWaitsForItsRunningHolderAndKeepsItsPlaceInItsOwnLine(boolean ordered) {
		enqueue(ordered ? replacing("holder", "k").withOrderKey("a") : unique("holder", "k"));
		JobFeed feed = feed();
		Delivery running = takeOne(feed);
		directory().cancel(name, enqueue(replacing("cancelled", "k").withOrderKey("b")));
		enqueue(replacing("replacement", "k").withOrderKey("b"));
		enqueue(job("behind").withOrderKey("b"));
		enqueue(job("elsewhere").withOrderKey("c"));
		assertThat(payloads(take(feed, 1))).containsExactly("elsewhere");
		assertNothingToClaim(feed);
		settle(feed, running, Transition.SUCCESS);
		Delivery replacement = takeOne(feed);
		assertThat(payloads(List.of(replacement))).containsExactly("replacement");
		assertNothingToClaim(feed);
		settle(feed, replacement, Transition.SUCCESS);
		assertThat(payloads(take(feed, 1))).containsExactly("behind");
	}

	@Test
	void aReplacedWaitingJobMovesToTheLineOfItsNewOrderKey() {
		String id = enqueue(replacing("old", "k").withOrderKey("a").withDue(Due.after(LONG)));
		enqueue(job("a2").withOrderKey("a"));
		enqueue(job("b1").withOrderKey("b"));
		JobFeed feed = feed();
		Delivery head = takeOne(feed);
		assertThat(enqueue(replacing("new", "k").withOrderKey("b"))).isEqualTo(id);
		assertThat(payloads(take(feed, 1))).containsExactly("a2");
		assertNothingToClaim(feed);
		assertThat(directory().find(name, id)).map(JobInfo::orderKey).contains("b");
		settle(feed, head, Transition.SUCCESS);
		assertThat(payloads(take(feed, 1))).containsExactly("new");
		assertThat(count(JobState.CANCELLED)).isZero();
	}

	@Test
	void aRetriedDeadLetterWhoseKeyWasTakenKeepsItsAttempts() {
		String dead = enqueue(unique("dead", "k"));
		JobFeed feed = feed();
		settle(feed, takeOne(feed), Transition.dead(ERRORS));
		String successor = enqueue(unique("successor", "k").withDue(Due.after(LONG)));
		store.retry(name, dead);
		settle(feed, takeOne(feed), Transition.retry(Duration.ZERO, ERRORS));
		assertThat(takeOne(feed)).extracting(Delivery::id, Delivery::attempt).containsExactly(dead, 2);
		assertThat(directory().holderOf(name, "k")).contains(successor);
	}

	@Test
	void anOrderKeyHoldsThroughRetriesAndPriorities() {
		store.enqueue(List.of(job("a1").withOrderKey("a"), job("a2").withOrderKey("a").withPriority(9),
				job("b1").withOrderKey("b")));
		JobFeed feed = feed();
		List<Delivery> heads = take(feed, 2);
		assertThat(payloads(heads)).containsExactly("a1", "b1");
		assertThat(listed(JobState.SCHEDULED)).containsExactly("a2");
		assertThat(count(JobState.SCHEDULED)).isOne();
		settle(feed, heads.get(0), Transition.retry(Duration.ofMillis(100), ERRORS));
		Delivery again = takeOne(feed);
		assertThat(again.id()).isEqualTo(heads.get(0).id());
		assertNothingToClaim(feed);
		wakeups.clear();
		settle(feed, again, Transition.SUCCESS);
		await().until(() -> !wakeups.isEmpty());
		assertThat(payloads(take(feed, 1))).containsExactly("a2");
	}

	@Test
	void eachSuccessPassesTheTurnToTheNextJobWhateverItIs() {
		List<String> line = Stream
			.of(job("first"), job("plain"), job("urgent").withPriority(9), unique("keyed", "u"), job("after a key"),
					job("delayed").withDue(Due.after(Duration.ofMillis(300))), job("last"))
			.map((job) -> enqueue(job.withOrderKey("k")))
			.toList();
		List<JobFeed> nodes = List.of(feed(), feed());
		for (int place = 0; place < line.size(); place++) {
			JobFeed feed = nodes.get(place % 2);
			Delivery head = takeOne(feed);
			assertThat(head.id()).isEqualTo(line.get(place));
			assertThat(head.claimedAt()).isAfterOrEqualTo(head.dueAt());
			assertNothingToClaim(feed);
			settle(feed, head, Transition.SUCCESS);
		}
		assertThat(count(JobState.SUCCEEDED)).isEqualTo(line.size());
		String late = enqueue(job("late").withOrderKey("k"));
		assertThat(takeOne(nodes.get(0)).id()).isEqualTo(late);
	}

	@Test
	void aDeadOrCancelledJobLetsTheNextOneGo() {
		List<String> ids = store.enqueue(Stream.of("dies", "cancelled at the head", "cancelled in line", "last")
			.map((payload) -> job(payload).withOrderKey("k")
				.withDue(payload.contains("head") ? Due.after(LONG) : Due.NOW))
			.toList());
		JobFeed feed = feed();
		settle(feed, takeOne(feed), Transition.dead(ERRORS));
		assertNothingToClaim(feed);
		directory().cancel(name, ids.get(2));
		directory().cancel(name, ids.get(1));
		directory().trim(name, new RetentionRule(LONG, 0, null));
		Delivery last = takeOne(feed);
		assertThat(last.id()).isEqualTo(ids.get(3));
		assertThat(store.retry(name, ids.get(0))).isTrue();
		assertNothingToClaim(feed);
		settle(feed, last, Transition.dead(ERRORS));
		assertThat(store.purgeDead(name)).isOne();
		assertThat(payloads(take(feed, 1))).containsExactly("dies");
	}

	@Test
	void aLongLineHoldsUpNoOtherKey() {
		store.enqueue(numbers(3000).stream().map((number) -> job(number).withOrderKey("busy")).toList());
		enqueue(job("other").withOrderKey("quiet"));
		assertThat(payloads(take(feed(), 2))).containsExactly("0", "other");
	}

	@Test
	void globalConcurrencyIsSharedAndADeadNodesPermitsComeBack() {
		enqueueAll(numbers(10));
		JobFeed dying = feed(Duration.ofSeconds(2), 3, null);
		JobFeed feed = feed(LONG, 3, null);
		assertThat(claim(dying, 2)).hasSize(2);
		List<Delivery> held = feed.claim(name, 10, 1000).deliveries();
		assertThat(held).hasSize(1);
		assertThat(feed.claim(name, 10, 1000)).isEqualTo(Claim.EMPTY);
		wakeups.clear();
		settleAll(feed, held, Transition.SUCCESS);
		await().untilAsserted(() -> assertThat(wakeups).contains(Signal.ready(name)));
		take(feed, 3);
		assertNothingToClaim(feed);
	}

	@Test
	void aRateLimitIsSharedAndSaysWhenToAskAgain() {
		enqueueAll(numbers(10));
		RateLimit limit = new RateLimit(4, Duration.ofSeconds(2));
		JobFeed one = feed(LONG, null, limit);
		JobFeed other = feed(LONG, null, limit);
		List<Delivery> first = claim(one, 3);
		Claim rest = other.claim(name, 10, 1000);
		assertThat(rest.deliveries()).hasSize(1);
		assertThat(rest.moreIn()).isPositive().isLessThan(Duration.ofMillis(2200));
		report(one, first, Duration.ZERO);
		Delivery next = takeOne(other);
		assertThat(next.claimedAt()).isAfterOrEqualTo(first.get(0).claimedAt().plus(limit.period()));
		assertThat(next.attempt()).isOne();
	}

	@Test
	void aJobThatIsDueAndWaitsForItsKeysTurnIsLate() {
		enqueue(job("first").withOrderKey("k"));
		enqueue(job("not due").withOrderKey("k").withDue(Due.after(Duration.ofDays(1))));
		JobFeed feed = feed();
		takeOne(feed);
		assertThat(store.status(name, 1).oldestReadyAge()).isZero();
		enqueue(job("late").withOrderKey("k").withDue(Due.at(Instant.now().minus(Duration.ofHours(2)))));
		assertThat(store.status(name, 1).oldestReadyAge()).isCloseTo(Duration.ofHours(2), LONG);
		assertNothingToClaim(feed);
		assertThat(store.status(name, 1).oldestReadyAge()).isCloseTo(Duration.ofHours(2), LONG);
	}

	@Test
	void aJobThatNeverStartsGivesItsPermitBackAndALateOneKeepsItLonger() {
		enqueueAll(numbers(10));
		RateLimit limit = new RateLimit(2, Duration.ofMillis(300));
		JobFeed feed = feed(LONG, null, limit);
		List<Delivery> claimed = take(feed, 2);
		await().during(limit.period().multipliedBy(2)).until(() -> claim(feed, 10).isEmpty());
		report(feed, claimed.subList(0, 1), null);
		assertThat(claim(feed, 10)).hasSize(1);
		report(feed, claimed.subList(1, 2), Duration.ZERO);
		assertThat(takeOne(feed).claimedAt()).isAfter(claimed.get(1).claimedAt().plus(limit.period().multipliedBy(3)));
	}

	private void report(JobFeed feed, List<Delivery> deliveries, Duration ago) {
		((RateLimitedFeed) feed).reportStarts(name,
				deliveries.stream().map((delivery) -> new RateLimitedFeed.Start(delivery, ago)).toList());
	}

	@Test
	void separateCallersKeysAreResolvedTogetherAsTheyWouldBeAlone() {
		JobFeed feed = feed();
		Function<String, NewJob> unique = (key) -> job("new " + key).withKey(new NewJob.Key(key, false));
		Function<String, NewJob> replacing = (key) -> job("new " + key).withKey(new NewJob.Key(key, true));
		enqueue(unique.apply("done"));
		settle(feed, takeOne(feed), Transition.SUCCESS);
		enqueue(replacing.apply("running"));
		Delivery running = takeOne(feed);
		String held = enqueue(job("old held").withKey(new NewJob.Key("held", false)));
		String first = enqueue(job("old first").withKey(new NewJob.Key("first", true)));
		String second = enqueue(job("old second").withKey(new NewJob.Key("second", true)));
		List<NewJob> jobs = List.of(unique.apply("free"), unique.apply("free"), unique.apply("done"),
				unique.apply("held"), replacing.apply("first"), replacing.apply("second"), replacing.apply("running"));
		Map<String, String> together = store.abilities()
			.keyedBatches()
			.map((batches) -> batches.enqueueWithoutWaiting(jobs))
			.orElse(Map.of());
		assertThat(jobs).map((job) -> together.containsKey(job.id()) ? together.get(job.id()) : enqueue(job))
			.containsExactly(jobs.get(0).id(), jobs.get(0).id(), jobs.get(2).id(), held, first, second,
					jobs.get(6).id());
		assertThat(payloads(take(feed, 5))).containsExactlyInAnyOrder("new free", "new done", "old held", "new first",
				"new second");
		assertNothingToClaim(feed);
		settle(feed, running, Transition.SUCCESS);
		assertThat(payloads(take(feed, 1))).containsExactly("new running");
	}

}
