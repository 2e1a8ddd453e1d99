package dev.queuejob.internal.store;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

import dev.queuejob.CancelResult;
import dev.queuejob.JobError;
import dev.queuejob.JobInfo;
import dev.queuejob.JobProgress;
import dev.queuejob.JobState;
import dev.queuejob.internal.support.JobIds;
import dev.queuejob.testing.TestBackend;
import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

/**
 * What every {@link JobDirectory} must do, with the order and fencing that it implies.
 */
public abstract class JobDirectoryContract extends StoreTest {

	private static final Due IN_AN_HOUR = Due.after(Duration.ofHours(1));

	protected JobDirectoryContract(Supplier<? extends TestBackend> backends) {
		super(backends);
	}

	private JobDirectory directory() {
		return (JobDirectory) store;
	}

	private JobInfo find(String id) {
		return directory().find(name, id).orElseThrow();
	}

	@Test
	void runsAndListsByPriorityThenDueTimeThenArrival() {
		Instant past = Instant.now().minusSeconds(60);
		store
			.enqueue(List.of(job("low").withPriority(-1000), job("first"), job("second"), job("top").withPriority(1000),
					job("overdue").withDue(Due.at(past)), job("high").withPriority(5).withDue(Due.at(past))));
		enqueue(job("third"));
		List<String> order = List.of("top", "high", "overdue", "first", "second", "third", "low");
		assertThat(listed(JobState.READY)).isEqualTo(order);
		assertThat(store.list(name, JobState.READY, 2, 3)).extracting(JobInfo::payload).isEqualTo(order.subList(2, 5));
		JobFeed feed = feed();
		assertThat(payloads(claim(feed, 4))).isEqualTo(order.subList(0, 4));
		assertThat(payloads(claim(feed, 4))).isEqualTo(order.subList(4, 7));
	}

	@Test
	void eachPageGoesOnFromTheLast() {
		enqueueAll(numbers(5));
		assertThat(Stream.of(0, 2, 4).flatMap((offset) -> store.list(name, JobState.READY, offset, 2).stream()))
			.map(JobInfo::payload)
			.isEqualTo(numbers(5));
	}

	@Test
	void aJobThatIsHandedBackKeepsItsPlace() {
		enqueueAll(List.of("a", "b"));
		JobFeed feed = feed();
		settle(feed, takeOne(feed), Transition.HAND_BACK);
		assertThat(payloads(claim(feed, 2))).containsExactly("a", "b");
	}

	@Test
	void followsAJobThroughItsLife() {
		String id = enqueue(job("a").withPriority(7));
		assertThat(find(id))
			.extracting(JobInfo::queue, JobInfo::state, JobInfo::attempt, JobInfo::priority, JobInfo::startedAt)
			.containsExactly(name, JobState.READY, 0, 7, null);
		JobFeed feed = feed();
		Delivery delivery = takeOne(feed);
		directory().saveProgress(Map.of(delivery, new JobProgress(40, "r\u00e9sum\u00e9")));
		assertThat(find(id)).extracting(JobInfo::state, JobInfo::attempt, JobInfo::progress, JobInfo::finishedAt)
			.containsExactly(JobState.RUNNING, 1, new JobProgress(40, "r\u00e9sum\u00e9"), null);
		settle(feed, delivery, Transition.SUCCESS);
		JobInfo done = find(id);
		assertThat(done).extracting(JobInfo::state, JobInfo::attempt, JobInfo::payload)
			.containsExactly(JobState.SUCCEEDED, 1, "a");
		assertThat(List.of(done.enqueuedAt(), done.scheduledAt(), done.startedAt(), done.finishedAt())).isSorted();
	}

	@Test
	void findsNothingUnderAWrongIdOrInAnotherQueue() {
		String id = enqueue(job("a"));
		for (String wrong : List.of(JobIds.next(), "", "' or 1=1 --", "\u0000\ud83d\ude00", id + " ")) {
			assertThat(directory().find(name, wrong)).isEmpty();
			assertThat(directory().cancel(name, wrong)).isEqualTo(CancelResult.NOT_FOUND);
			assertThat(directory().reprioritize(name, wrong, 1)).isFalse();
		}
		assertThat(directory().find("another", id)).isEmpty();
		assertThat(directory().cancel("another", id)).isEqualTo(CancelResult.NOT_FOUND);
	}

	@Test
	void countsAndListsEveryState() {
		List<String> ids = enqueueAll(List.of("succeeded", "dead", "running", "cancelled", "ready"));
		store.enqueue(List.of(job("later").withDue(Due.after(Duration.ofHours(2))).withPriority(9),
				job("scheduled").withDue(IN_AN_HOUR)));
		JobFeed feed = feed();
		settle(feed, takeOne(feed), Transition.SUCCESS);
		settle(feed, takeOne(feed), Transition.dead(ERRORS));
		takeOne(feed);
		directory().cancel(name, ids.get(3));
		for (JobState state : JobState.values()) {
			List<String> expected = (state == JobState.SCHEDULED) ? List.of("scheduled", "later")
					: List.of(state.name().toLowerCase(Locale.ROOT));
			assertThat(listed(state)).isEqualTo(expected);
			assertThat(count(state)).isEqualTo(expected.size());
		}
	}

	@Test
	void aDueJobIsReadyEvenIfNoWorkerHasLooked() {
		String id = enqueue(job("a").withDue(Due.after(Duration.ofMillis(50))));
		await().until(() -> find(id).state() == JobState.READY);
		assertThat(store.status(name, 10).counts()).containsEntry(JobState.READY, 1L)
			.containsEntry(JobState.SCHEDULED, 0L);
		assertThat(listed(JobState.SCHEDULED)).isEmpty();
	}

	@Test
	void knowsTheAgeOfTheOldestReadyJobWhateverItsPriority() {
		enqueue(job("later").withDue(IN_AN_HOUR));
		assertThat(store.status(name, 1).oldestReadyAge()).isZero();
		Instant now = Instant.now();
		store
			.enqueue(List.of(job("top").withPriority(1000), job("low").withPriority(-1000), job("new").withPriority(-7),
					job("older").withPriority(3).withDue(Due.at(now.minus(Duration.ofHours(1)))),
					job("oldest").withPriority(-7).withDue(Due.at(now.minus(Duration.ofHours(2))))));
		assertThat(store.status(name, 1).oldestReadyAge()).isCloseTo(Duration.ofHours(2), LONG);
		JobFeed feed = feed();
		assertThat(payloads(take(feed, 2))).containsExactly("top", "older");
		assertThat(store.status(name, 1).oldestReadyAge()).isCloseTo(Duration.ofHours(2), LONG);
		assertThat(payloads(take(feed, 1))).containsExactly("oldest");
		assertThat(store.status(name, 1).oldestReadyAge()).isPositive().isLessThan(LONG);
	}

	@Test
	void aSurveySaysWhenTheNextJobIsDue() {
		JobFeed feed = feed();
		assertThat(feed.poll(true)).containsExactly(entry(name, new PollResult(false, false, false, null)));
		enqueue(job("a").withDue(IN_AN_HOUR));
		await().untilAsserted(() -> assertThat(wakeups).contains(Signal.changed(name)));
		assertThat(feed.poll(true).get(name).nextChange()).isBetween(Duration.ofMinutes(59), Duration.ofMinutes(61));
	}

	@Test
	void aLapsedClaimChangesNothing() {
		String id = enqueue(job("a"));
		JobFeed late = feed(Duration.ofMillis(100), null, null);
		Delivery stale = takeOne(late);
		JobFeed feed = feed();
		Delivery current = takeOne(feed);
		assertThat(late.renew(List.of(stale))).containsExactly(JobFeed.LeaseStatus.LOST);
		directory().saveProgress(Map.of(stale, new JobProgress(1, "")));
		for (Transition transition : List.of(Transition.SUCCESS, Transition.HAND_BACK, Transition.dead(ERRORS),
				Transition.retry(LONG, ERRORS))) {
			assertThat(settle(late, stale, transition)).isEqualTo(JobFeed.SettleResult.LOST);
		}
		assertThat(find(id)).extracting(JobInfo::state, JobInfo::errors, JobInfo::progress)
			.containsExactly(JobState.RUNNING, List.of(), null);
		assertThat(feed
			.settle(List.of(new Settlement(stale, Transition.SUCCESS), new Settlement(current, Transition.SUCCESS))))
			.containsExactly(JobFeed.SettleResult.LOST, JobFeed.SettleResult.SAVED);
	}

	@Test
	void aLapsedClaimChangesNothingBesideAnotherJobOfTheCurrentClaim() {
		String id = enqueue(job("a"));
		Delivery stale = takeOne(feed(Duration.ofMillis(1), null, null));
		JobFeed feed = feed();
		await().until(() -> feed.poll(true).get(name).ready());
		enqueue(job("b"));
		List<Delivery> current = claim(feed, 2);
		assertThat(payloads(current)).containsExactly("a", "b");
		assertThat(feed.settle(
				List.of(new Settlement(stale, Transition.SUCCESS), new Settlement(current.get(1), Transition.SUCCESS))))
			.containsExactly(JobFeed.SettleResult.LOST, JobFeed.SettleResult.SAVED);
		assertThat(find(id).state()).isEqualTo(JobState.RUNNING);
	}

	@Test
	void failuresThatAreWrittenTogetherKeepTheirOwnDelaysAndErrors() {
		List<String> ids = enqueueAll(numbers(5));
		JobFeed feed = feed();
		List<Settlement> failures = new ArrayList<>();
		for (Delivery job : take(feed, 5)) {
			int index = ids.indexOf(job.id());
			failures.add(0, new Settlement(job, Transition.retry(Duration.ofHours(index + 1),
					List.of(new JobError(1, Instant.EPOCH, "type", "error " + index, "")))));
		}
		assertThat(feed.settle(failures)).containsOnly(JobFeed.SettleResult.SAVED);
		for (int index = 0; index < 5; index++) {
			JobInfo job = find(ids.get(index));
			assertThat(job.errors()).extracting(JobError::message).containsExactly("error " + index);
			assertThat(Duration.between(job.enqueuedAt(), job.scheduledAt())).hasHours(index + 1);
		}
	}

	@Test
	void aPollOfOneQueueSeesAStopRequestInTheEnd() {
		String id = enqueue(job("a"));
		JobFeed feed = feed();
		takeOne(feed);
		directory().cancel(name, id);
		await().until(() -> {
			PollResult result = feed.poll(Set.of(name), true).get(name);
			assertThat(result.stopRequested() || result.nextChange().toMillis() < 1000).as("seen, or asks again")
				.isTrue();
			return result.stopRequested();
		});
	}

	@Test
	void aFastDrainInSmallClaimsStillTakesAJobThatJoinsTheFront() {
		enqueueAll(numbers(1500));
		JobFeed feed = feed();
		for (int claims = 0; claims < 30; claims++) {
			assertThat(feed.claim(name, 50, Batches.MAX_BYTES).deliveries()).hasSize(50);
		}
		enqueue(job("urgent").withPriority(5));
		assertThat(payloads(feed.claim(name, 50, Batches.MAX_BYTES).deliveries())).containsExactly("urgent");
	}

	@Test
	void leavesLapsedLeasesAloneWhenToldTo() {
		enqueue(job("a"));
		JobFeed feed = feed(Duration.ofMillis(1), null, null);
		Delivery delivery = takeOne(feed);
		await().during(Duration.ofMillis(100)).until(() -> !feed.poll(false).get(name).ready());
		assertThat(settle(feed, delivery, Transition.SUCCESS)).isEqualTo(JobFeed.SettleResult.SAVED);
	}

	@Test
	void repeatingASettlementChangesNothing() {
		String id = enqueue(job("a"));
		JobFeed feed = feed();
		Delivery delivery = takeOne(feed);
		settle(feed, delivery, Transition.retry(LONG, ERRORS));
		JobInfo once = find(id);
		assertThat(settle(feed, delivery, Transition.retry(LONG, ERRORS))).isEqualTo(JobFeed.SettleResult.SAVED);
		assertThat(find(id)).isEqualTo(once);
	}

	@Test
	void saysThatAJobWasCancelledInsteadOfRetried() {
		NewJob.Key key = new NewJob.Key("k", true);
		String stopped = enqueue(job("stopped"));
		enqueue(job("replaced").withKey(key));
		enqueue(job("retried"));
		JobFeed feed = feed();
		List<Settlement> settlements = take(feed, 3).stream()
			.sorted(Comparator.comparing(Delivery::id))
			.map((delivery) -> new Settlement(delivery, Transition.retry(LONG, ERRORS)))
			.toList();
		directory().cancel(name, stopped);
		enqueue(job("replacement").withKey(key));
		for (int tries = 0; tries < 2; tries++) {
			assertThat(feed.settle(settlements)).containsExactly(JobFeed.SettleResult.SUPERSEDED,
					JobFeed.SettleResult.SUPERSEDED, JobFeed.SettleResult.SAVED);
		}
	}

	@Test
	void readsOnlyTheStartOfEachPayloadIfAskedTo() {
		enqueue(job("x".repeat(1 << 20)).withHeaders(Map.of("trace", "1")));
		enqueue(job("short"));
		assertThat(store.list(name, JobState.READY, 0, 1000, 7)).extracting(JobInfo::payload)
			.containsExactly("xxxxxxx", "short");
	}

	@Test
	void listsLargePayloadsAndErrorsWholeInEveryState() {
		String payload = "\u00e9".repeat(100_000);
		List<JobError> errors = List.of(new JobError(1, Instant.EPOCH, "Type", "Message", "\u00e9".repeat(3000)));
		enqueueAll(Collections.nCopies(5, payload));
		JobFeed feed = feed();
		settleAll(feed, take(feed, 5), Transition.retry(Duration.ZERO, errors));
		List<Delivery> running = take(feed, 5);
		settle(feed, running.get(0), Transition.SUCCESS);
		settle(feed, running.get(1), Transition.dead(errors));
		settle(feed, running.get(2), Transition.retry(LONG, errors));
		settle(feed, running.get(3), Transition.HAND_BACK);
		directory().cancel(name, running.get(3).id());
		for (JobState state : EnumSet.complementOf(EnumSet.of(JobState.READY))) {
			assertThat(store.list(name, state, 0, 1000)).as(state.name())
				.singleElement()
				.matches((job) -> job.state() == state && job.payload().equals(payload) && job.errors().equals(errors));
		}
	}

	@Test
	void cancelsAWaitingJobForGood() {
		String ready = enqueue(job("a"));
		String scheduled = enqueue(job("b").withDue(Due.after(Duration.ofMillis(50))));
		assertThat(directory().cancel(name, ready)).isEqualTo(CancelResult.CANCELLED);
		assertThat(directory().cancel(name, scheduled)).isEqualTo(CancelResult.CANCELLED);
		assertThat(directory().cancel(name, ready)).isEqualTo(CancelResult.ALREADY_FINISHED);
		assertThat(directory().reschedule(name, ready, Instant.now())).isFalse();
		assertThat(store.retry(name, ready)).isFalse();
		assertNothingToClaim(feed());
	}

	@Test
	void aJobThatWasAskedToStopNeverRunsAgain() {
		List<String> ids = enqueueAll(List.of("handed back", "failed", "succeeded", "abandoned"));
		JobFeed feed = feed();
		List<Delivery> held = take(feed, 3);
		takeOne(feed(Duration.ofMillis(300), null, null));
		ids.forEach((id) -> assertThat(directory().cancel(name, id)).isEqualTo(CancelResult.STOP_REQUESTED));
		assertThat(feed.poll(true).get(name).stopRequested()).isTrue();
		assertThat(feed.renew(held)).containsOnly(JobFeed.LeaseStatus.STOP_REQUESTED);
		settle(feed, held.get(0), Transition.HAND_BACK);
		settle(feed, held.get(1), Transition.retry(Duration.ZERO, ERRORS));
		settle(feed, held.get(2), Transition.SUCCESS);
		await().until(() -> claim(feed, 10).isEmpty() && count(JobState.RUNNING) == 0);
		assertThat(ids.stream().map((id) -> find(id).state())).containsExactly(JobState.CANCELLED, JobState.CANCELLED,
				JobState.SUCCEEDED, JobState.CANCELLED);
		assertThat(feed.poll(true).get(name).stopRequested()).isFalse();
	}

	@Test
	void reprioritizesAndReschedulesOnlyWaitingJobs() {
		List<String> ids = enqueueAll(List.of("running", "put off", "plain", "raised"));
		String brought = enqueue(job("brought forward").withDue(IN_AN_HOUR));
		JobFeed feed = feed();
		takeOne(feed);
		Instant later = Instant.now().plusSeconds(3600).truncatedTo(ChronoUnit.MILLIS);
		assertThat(directory().reprioritize(name, ids.get(0), 1)).isFalse();
		assertThat(directory().reschedule(name, ids.get(0), later)).isFalse();
		assertThat(directory().reschedule(name, ids.get(1), later)).isTrue();
		assertThat(directory().reprioritize(name, ids.get(3), 1)).isTrue();
		assertThat(directory().reprioritize(name, ids.get(3), 1)).isTrue();
		assertThat(directory().reprioritize(name, brought, 2)).isTrue();
		assertThat(directory().reschedule(name, brought, Instant.now().minusSeconds(1))).isTrue();
		assertThat(payloads(claim(feed, 10))).containsExactly("brought forward", "raised", "plain");
		assertThat(find(ids.get(1))).extracting(JobInfo::state, JobInfo::scheduledAt)
			.containsExactly(JobState.SCHEDULED, later);
	}

	@Test
	void trimsHistoryToTheLatestButKeepsDeadLetters() {
		List<String> ids = enqueueAll(numbers(2304));
		JobFeed feed = feed();
		settle(feed, takeOne(feed), Transition.dead(ERRORS));
		settleAll(feed, take(feed, 2300), Transition.SUCCESS);
		directory().cancel(name, ids.get(2303));
		directory().trim(name, new RetentionRule(LONG, 4, null));
		assertThat(listed(JobState.SUCCEEDED)).containsExactly("2300", "2299", "2298");
		assertThat(directory().find(name, ids.get(1))).isEmpty();
		assertThat(List.of(count(JobState.CANCELLED), count(JobState.DEAD), count(JobState.READY))).containsExactly(1L,
				1L, 2L);
	}

	@Test
	void trimsHistoryByAgeAndDeadLettersOnlyIfAsked() {
		enqueueAll(numbers(4));
		JobFeed feed = feed();
		settle(feed, takeOne(feed), Transition.SUCCESS);
		settleAll(feed, take(feed, 3), Transition.dead(ERRORS));
		await().until(() -> {
			directory().trim(name, new RetentionRule(Duration.ofMillis(50), 100, 2));
			return count(JobState.SUCCEEDED) == 0;
		});
		assertThat(listed(JobState.DEAD)).containsExactly("3", "2");
	}

}
