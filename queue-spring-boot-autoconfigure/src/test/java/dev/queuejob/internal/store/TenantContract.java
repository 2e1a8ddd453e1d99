package dev.queuejob.internal.store;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import dev.queuejob.CancelResult;
import dev.queuejob.JobInfo;
import dev.queuejob.JobRequest;
import dev.queuejob.JobState;
import dev.queuejob.testing.TestBackend;
import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/** Tenants' turns, pauses and limits, in every store that has them. */
public abstract class TenantContract extends StoreTest {

	private static final Duration HOUR = Duration.ofHours(1);

	protected TenantContract(Supplier<? extends TestBackend> backends) {
		super(backends);
	}

	@Test
	void tenantsTakeTurnsAndEachKeepsItsOrder() {
		fill("a", 6);
		fill("b", 2);
		fill(null, 3);
		List<String> order = payloads(claim(feed(), 100));
		assertThat(order.subList(0, 3)).containsExactlyInAnyOrder("a0", "b0", "-0");
		assertThat(order.subList(3, 6)).containsExactlyInAnyOrder("a1", "b1", "-1");
		assertThat(order.subList(6, 8)).containsExactlyInAnyOrder("a2", "-2");
		assertThat(order.subList(8, 11)).containsExactly("a3", "a4", "a5");
	}

	@Test
	void turnsGoOnFromOneClaimToTheNext() {
		fill("a", 5);
		fill("b", 5);
		fill(null, 5);
		JobFeed feed = feed();
		List<String> order = new ArrayList<>();
		IntStream.of(1, 1, 2, 4, 1, 5, 1).forEach((size) -> order.addAll(payloads(claim(feed, size))));
		for (int round = 0; round < 5; round++) {
			assertThat(order.subList(3 * round, 3 * round + 3)).containsExactlyInAnyOrder("a" + round, "b" + round,
					"-" + round);
		}
	}

	@Test
	void aQueueGoesBackAndForthBetweenHavingTenantsAndNone() {
		JobFeed feed = feed();
		for (int round = 0; round < 2; round++) {
			fill(null, 4);
			assertThat(payloads(claim(feed, 1))).containsExactly("-0");
			fill("a", 1);
			assertThat(payloads(feed.claim(name, 2, Batches.MAX_BYTES).deliveries())).containsOnly("a0", "-1");
			assertThat(payloads(claim(feed, 1))).containsExactly("-2");
			assertThat(payloads(claim(feed, 5))).containsExactly("-3");
		}
	}

	@Test
	void everyOneOfManyTenantsIsServedBeforeAnyIsAgain() {
		List<NewJob> jobs = new ArrayList<>();
		IntStream.range(0, 3).forEach((n) -> IntStream.range(0, 90).forEach((t) -> jobs.add(of("t" + t, "" + n))));
		store.enqueue(jobs);
		JobFeed feed = feed();
		for (int n = 0; n < 2; n++) {
			List<Delivery> round = Stream.of(30, 29, 31).flatMap((size) -> claim(feed, size).stream()).toList();
			assertThat(payloads(round)).hasSize(90).containsOnly("" + n);
		}
		assertThat(payloads(claim(feed, 1000))).hasSize(90).containsOnly("2");
	}

	@Test
	void amongManyTenantsAPriorityAndAPauseCountFromTheNextClaim() {
		store.enqueue(IntStream.range(0, 600).mapToObj((t) -> of("t" + t, "" + t)).toList());
		JobFeed feed = feed();
		List<String> taken = new ArrayList<>();
		for (int round = 0; round < 5; round++) {
			taken.addAll(payloads(claim(feed, 50)));
			store.setPaused(name, true);
			assertThat(claim(feed, 50)).isEmpty();
			store.setPaused(name, false);
			taken.addAll(payloads(claim(feed, 50)));
			enqueue(of("other", "urgent").withPriority(1));
			assertThat(payloads(take(feed, 1))).containsExactly("urgent");
		}
		taken.addAll(payloads(take(feed, 100)));
		assertThat(taken).containsExactlyInAnyOrderElementsOf(numbers(600));
	}

	@Test
	void jobsOfOneWriteKeepTheirOwnHeadersAndTheirOrder() {
		List<NewJob> jobs = IntStream.range(0, 60)
			.mapToObj((n) -> job("" + n).withPriority(n % 2)
				.withHeaders(Map.of(JobRequest.TENANT, "t" + n % 3, "number", "" + n)))
			.toList();
		assertThat(store.enqueue(jobs)).isEqualTo(jobs.stream().map(NewJob::id).toList());
		List<Delivery> claimed = claim(feed(), 100);
		assertThat(claimed).map((job) -> job.headers().get("number")).hasSize(60).isEqualTo(payloads(claimed));
		assertThat(payloads(claimed)).filteredOn((n) -> Integer.parseInt(n) % 3 == 0)
			.startsWith("3", "9", "15")
			.endsWith("42", "48", "54");
	}

	@Test
	void priorityComesBeforeTurns() {
		store.enqueue(List.of(of("a", "lowest").withPriority(-1000), of(null, "low").withPriority(-1), of("a", "usual"),
				of("b", "high1").withPriority(7), of("b", "high2").withPriority(7), of(null, "higher").withPriority(8),
				of("a", "highest").withPriority(1000)));
		assertThat(listed(JobState.READY)).containsExactly("highest", "higher", "high1", "high2", "usual", "low",
				"lowest");
		assertThat(store.list(name, JobState.READY, 1, 3)).map(JobInfo::payload)
			.containsExactly("higher", "high1", "high2");
		JobFeed feed = feed();
		assertThat(payloads(claim(feed, 1))).containsExactly("highest");
		assertThat(payloads(claim(feed, 5))).containsExactly("higher", "high1", "high2", "usual", "low");
		String raised = enqueue(of("b", "raised").withPriority(-1000));
		assertThat(directory().reprioritize(name, raised, 3)).isTrue();
		assertThat(payloads(claim(feed, 5))).containsExactly("raised", "lowest");
	}

	@Test
	void aClaimStopsAtItsBytesAndTheNextServesAnotherTenant() {
		Stream.of("a", "a", "b", "b").forEach((tenant) -> enqueue(of(tenant, tenant.repeat(100))));
		JobFeed feed = feed();
		Claim first = feed.claim(name, 10, 100);
		assertThat(first.deliveries()).hasSize(1);
		assertThat(first.moreIn()).isZero();
		assertThat(payloads(feed.claim(name, 10, 100).deliveries())).hasSize(1)
			.isNotEqualTo(payloads(first.deliveries()));
		assertThat(count(JobState.READY)).isEqualTo(2);
	}

	@Test
	void largeHeadersNeitherEndABacklogNorLetALowerPriorityPass() {
		Map<String, String> headers = Map.of(JobRequest.TENANT, "a", "note", "n".repeat(200));
		store.enqueue(numbers(5).stream().map((n) -> job(n).withHeaders(headers)).toList());
		enqueue(of("b", "low").withPriority(-1));
		JobFeed feed = feed();
		List<String> order = new ArrayList<>();
		Claim claim;
		do {
			claim = feed.claim(name, 10, 300);
			order.addAll(payloads(claim.deliveries()));
		}
		while (claim.moreIn() != null);
		assertThat(order).containsExactly("0", "1", "2", "3", "4", "low");
	}

	@Test
	void aTenantWhoseJobGoesBackUnstartedKeepsItsTurn() {
		IntStream.range(0, 6).forEach((t) -> fill("t" + t, 2));
		JobFeed feed = feed();
		List<Delivery> first = claim(feed, 3);
		List<Delivery> second = claim(feed, 2);
		feed.settle(first.stream().skip(1).map((job) -> new Settlement(job, Transition.HAND_BACK, false)).toList());
		assertThat(payloads(claim(feed, 1))).isEqualTo(payloads(first.subList(1, 2)));
		feed.settle(second.stream().map((job) -> new Settlement(job, Transition.HAND_BACK, false)).toList());
		List<Delivery> again = claim(feed, 3);
		assertThat(payloads(again)).isEqualTo(payloads(List.of(first.get(2), second.get(0), second.get(1))));
		// A handler that puts its job back at once has had its turn.
		settle(feed, again.get(0), Transition.HAND_BACK);
		assertThat(payloads(claim(feed, 1))).singleElement().asString().endsWith("0").isNotIn(payloads(again));
	}

	@Test
	void aJobIsItsTenantsByEveryWayOfBecomingReady() {
		JobFeed feed = feed();
		Stream.of("handed back", "retried", "revived", "first")
			.forEach((each) -> enqueue(of("a", each).withOrderKey(each)));
		enqueue(of("a", "next in line").withOrderKey("first"));
		Map<String, Delivery> running = take(feed, 4).stream()
			.collect(Collectors.toMap((job) -> payloads(List.of(job)).get(0), Function.identity()));
		enqueue(of("a", "died"));
		Delivery died = takeOne(feed);
		enqueue(of("a", "lapsed"));
		takeOne(feed(Duration.ofMillis(50), null, null));
		pause("a", true);
		settle(feed, running.get("handed back"), Transition.HAND_BACK);
		settle(feed, running.get("retried"), Transition.retry(Duration.ofMillis(1), ERRORS));
		settle(feed, running.get("first"), Transition.SUCCESS);
		for (Delivery dead : List.of(running.get("revived"), died)) {
			settle(feed, dead, Transition.dead(ERRORS));
			assertThat(store.retry(name, dead.id())).isTrue();
		}
		enqueue(of("a", "delayed").withDue(Due.after(Duration.ofMillis(1))));
		directory().reschedule(name, enqueue(of("a", "rescheduled").withDue(Due.after(HOUR))), Instant.EPOCH);
		enqueue(of("b", "of another").withKey(new NewJob.Key("k", true)).withDue(Due.after(HOUR)));
		enqueue(of("a", "replaced").withKey(new NewJob.Key("k", true)));
		await().until(() -> {
			assertThat(claim(feed, 10)).isEmpty();
			return tenants().backlogs(name, 100).stream().mapToLong(TenantDirectory.Backlog::jobs).sum() == 9;
		});
		pause("a", false);
		assertThat(feed.poll(true).get(name).ready()).isTrue();
		assertThat(payloads(claim(feed, 20))).containsOnly("handed back", "retried", "revived", "died", "lapsed",
				"next in line", "delayed", "rescheduled", "replaced");
	}

	@Test
	void aReadyJobThatIsReplacedCancelledOrPutOffLeavesItsTenantsBacklog() {
		pause("a", true);
		JobFeed feed = feed();
		enqueue(of("a", "old").withKey(new NewJob.Key("k", true)));
		String cancelled = enqueue(of("a", "cancelled"));
		String putOff = enqueue(of("a", "put off"));
		enqueue(of("a", "expired").withExpiry(Due.after(Duration.ofMillis(1))));
		assertNothingToClaim(feed);
		enqueue(of(null, "new").withKey(new NewJob.Key("k", true)));
		assertThat(directory().cancel(name, cancelled)).isEqualTo(CancelResult.CANCELLED);
		assertThat(directory().reschedule(name, putOff, Instant.now().plus(HOUR))).isTrue();
		assertThat(payloads(take(feed, 1))).containsExactly("new");
		assertThat(tenants().backlogs(name, 100)).isEmpty();
		assertThat(count(JobState.READY)).isZero();
	}

	@Test
	void aBurstOfDueJobsDoesNotKeepAnotherTenantsFromBecomingReady() {
		JobFeed feed = feed();
		Due soon = Due.after(Duration.ofMillis(1));
		store.enqueue(numbers(10_000).stream().map((n) -> of("a", n).withDue(soon)).toList());
		enqueue(of("b", "b").withDue(soon));
		String last = enqueue(of(null, "none").withDue(soon));
		await().until(() -> directory().find(name, last).orElseThrow().state() == JobState.READY);
		feed.poll(true);
		assertThat(payloads(claim(feed, 5))).containsOnly("0", "1", "2", "b", "none");
		// Two polls have made only part of the burst ready. PostgreSQL's take more.
		assertThat(tenants().backlogs(name, 10_000)).singleElement()
			.extracting(TenantDirectory.Backlog::jobs)
			.isIn(2997L, 8997L);
	}

	@Test
	void idsAreToldApartByteForByte() {
		List<String> ids = List.of("acme", "Acme", "acme ", "acm\u00e9", "acme\u0301", "-", "'%\\:{}",
				"\ud83d\ude00".repeat(100));
		ids.forEach((id) -> enqueue(of(id, id)));
		enqueue(of(null, "none"));
		ids.forEach((id) -> pause(id, true));
		assertThat(tenants().pausedTenants(name)).containsExactlyInAnyOrderElementsOf(ids);
		assertThat(tenants().backlogs(name, 3)).map((backlog) -> tenants().tenantOf(name, backlog).orElseThrow())
			.containsExactlyInAnyOrderElementsOf(ids);
		JobFeed feed = feed();
		assertThat(payloads(claim(feed, 10))).containsExactly("none");
		for (String id : ids) {
			pause(id, false);
			assertThat(payloads(claim(feed, 10))).containsExactly(id);
		}
		assertThat(tenants().pausedTenants(name)).isEmpty();
	}

	@Test
	void aPausedTenantsJobsAreReadyButNotLate() {
		store.enqueue(Stream.of("a", "a", "a", "b")
			.map((id) -> of(id, id).withDue(Due.at(Instant.now().minus(HOUR))))
			.toList());
		JobFeed feed = feed();
		feed.poll(true);
		assertThat(store.status(name, 100).oldestReadyAge()).isGreaterThan(HOUR.dividedBy(2));
		pause("a", true);
		pause("a", true);
		assertThat(tenants().backlogs(name, 100))
			.map((backlog) -> backlog.jobs() + " " + backlog.paused() + " "
					+ backlog.oldestAge().plusMinutes(1).toHours())
			.containsExactlyInAnyOrder("3 true 1", "1 false 1");
		assertThat(payloads(claim(feed, 10))).containsExactly("b");
		assertThat(store.status(name, 100).oldestReadyAge()).isZero();
		assertThat(count(JobState.READY)).isEqualTo(3);
		assertThat(listed(JobState.READY)).containsExactly("a", "a", "a");
		enqueue(of("b", "low").withPriority(-5));
		assertThat(payloads(claim(feed, 1))).containsExactly("low");
	}

	@Test
	void aPausedQueueGivesNoTenantsJob() {
		fill("a", 2);
		JobFeed feed = feed();
		assertThat(claim(feed, 1)).hasSize(1);
		store.setPaused(name, true);
		assertThat(claim(feed, 1)).isEmpty();
		assertThat(claim(feed, 1)).isEmpty();
		store.setPaused(name, false);
		assertThat(payloads(claim(feed, 1))).containsExactly("a1");
	}

	@Test
	void aPollFindsEachQueueThatHasOnlyTenantsJobs() {
		List<String> queues = List.of(name, name + "-2", name + "-3", name + "-4");
		Stream.of(1, 3)
			.forEach((i) -> enqueue(NewJob.of(queues.get(i), new byte[1]).withHeaders(Map.of(JobRequest.TENANT, "a"))));
		Map<String, PollResult> results = open(
				queues.stream().map((queue) -> new Subscription(queue, 1, 1, LONG, null, null, null)).toList())
			.poll(true);
		assertThat(queues).map((queue) -> results.get(queue).ready()).containsExactly(false, true, false, true);
	}

	@Test
	void aTenantsConcurrencyHoldsAcrossFeedsAndPriorities() {
		fill("a", 5);
		fill(null, 5);
		enqueue(of("a", "urgent").withPriority(1));
		TenantLimits limits = new TenantLimits(2, null);
		JobFeed one = limited(LONG, null, null, limits);
		JobFeed other = limited(LONG, null, null, limits);
		List<Delivery> running = claim(one, 10);
		assertThat(payloads(running)).startsWith("urgent").containsOnly("urgent", "a0", "-0", "-1");
		assertThat(other.claim(name, 10, Batches.MAX_BYTES)).isEqualTo(Claim.EMPTY);
		fill("b", 1);
		assertThat(payloads(claim(other, 1))).containsExactly("b0");
		wakeups.clear();
		settle(one, running.get(0), Transition.SUCCESS);
		assertThat(wakeups).contains(Signal.ready(name));
		assertThat(claim(other, 10)).singleElement().satisfies((job) -> {
			assertThat(job.payload()).asString().isEqualTo("a1");
			assertThat(job.attempt()).isOne();
		});
	}

	@Test
	void racingFeedsStayWithinATenantsLimits() {
		IntStream.range(0, 5).forEach((t) -> fill("t" + t, 10));
		for (TenantLimits limits : List.of(new TenantLimits(3, null), new TenantLimits(null, new RateLimit(3, HOUR)))) {
			List<CompletableFuture<List<Delivery>>> claims = Stream.generate(() -> limited(LONG, null, null, limits))
				.limit(4)
				.map((feed) -> CompletableFuture.supplyAsync(() -> claim(feed, 6), (task) -> new Thread(task).start()))
				.toList();
			List<Delivery> all = new ArrayList<>(claims.stream().flatMap((claim) -> claim.join().stream()).toList());
			all.addAll(claim(limited(LONG, null, null, limits), 50));
			assertThat(all.stream()
				.collect(Collectors.groupingBy((job) -> job.headers().get(JobRequest.TENANT), Collectors.counting()))
				.values()).hasSize(5).containsOnly(3L);
		}
	}

	@Test
	void aDeadNodesShareReturnsWhenItsLeasesLapse() {
		fill("a", 2);
		TenantLimits limits = new TenantLimits(1, null);
		assertThat(claim(limited(Duration.ofMillis(100), null, null, limits), 10)).hasSize(1);
		JobFeed survivor = limited(LONG, null, null, limits);
		Delivery again = takeOne(survivor);
		assertThat(again.payload()).asString().isEqualTo("a0");
		assertThat(again.crashes()).isOne();
		assertThat(claim(survivor, 10)).isEmpty();
	}

	@Test
	void aTenantsRateCountsStartsAndHoldsUpNoOtherTenant() {
		fill("a", 5);
		RateLimitedFeed feed = limited(LONG, null, null, new TenantLimits(null, new RateLimit(2, HOUR))).rateLimited()
			.orElseThrow();
		Claim first = feed.claim(name, 10, Batches.MAX_BYTES);
		assertThat(payloads(first.deliveries())).containsExactly("a0", "a1");
		assertThat(first.moreIn()).isNull();
		assertThat(first.againIn()).isPositive();
		fill("b", 3);
		assertThat(payloads(claim(feed, 10))).containsExactly("b0", "b1");
		feed.reportStarts(name, List.of(new RateLimitedFeed.Start(first.deliveries().get(0), Duration.ZERO),
				new RateLimitedFeed.Start(first.deliveries().get(1), null)));
		settleAll(feed, first.deliveries(), Transition.SUCCESS);
		store.abilities().trimming().orElseThrow().trim(name, new RetentionRule(HOUR, 100, null));
		assertThat(payloads(claim(feed, 10))).containsExactly("a2");
	}

	@Test
	void theQueuesOwnLimitsAreSharedInTurns() {
		fill("a", 9);
		fill("b", 9);
		JobFeed feed = limited(LONG, 1, new RateLimit(4, HOUR), new TenantLimits(5, new RateLimit(5, HOUR)));
		List<String> order = new ArrayList<>();
		for (int i = 0; i < 4; i++) {
			List<Delivery> running = claim(feed, 10);
			assertThat(running).hasSize(1);
			assertThat(claim(feed, 10)).isEmpty();
			settleAll(feed, running, Transition.SUCCESS);
			order.addAll(payloads(running));
		}
		assertThat(order).containsOnly("a0", "b0", "a1", "b1");
		Claim last = feed.claim(name, 10, Batches.MAX_BYTES);
		assertThat(last.deliveries()).isEmpty();
		assertThat(last.moreIn()).isPositive();
	}

	@Test
	void aFastDrainLeavesNoJobBehindItsCursors() {
		fill("a", 300);
		fill(null, 300);
		JobFeed feed = feed();
		List<Delivery> first = claim(feed, 400);
		settleAll(feed, first.subList(0, 10), Transition.HAND_BACK);
		int taken = 0;
		Claim claim;
		do {
			claim = feed.claim(name, 400, Batches.MAX_BYTES);
			taken += claim.deliveries().size();
		}
		while (claim.moreIn() != null);
		assertThat(taken).isEqualTo(210);
	}

	private JobFeed limited(Duration lease, Integer globalConcurrency, RateLimit rateLimit, TenantLimits limits) {
		return open(List.of(new Subscription(name, 16, 1, lease, null, globalConcurrency, rateLimit, limits)));
	}

	private void fill(String tenant, int count) {
		store.enqueue(IntStream.range(0, count)
			.mapToObj((n) -> of(tenant, Objects.requireNonNullElse(tenant, "-") + n))
			.toList());
	}

	private NewJob of(String tenant, String payload) {
		return (tenant != null) ? job(payload).withHeaders(Map.of(JobRequest.TENANT, tenant)) : job(payload);
	}

	private void pause(String tenant, boolean paused) {
		tenants().setTenantPaused(name, tenant, paused);
	}

	private TenantDirectory tenants() {
		return TenantDirectory.of(store, name);
	}

	private JobDirectory directory() {
		return store.abilities().directory().orElseThrow();
	}

}
