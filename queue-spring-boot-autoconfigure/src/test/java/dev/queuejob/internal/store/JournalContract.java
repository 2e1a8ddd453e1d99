package dev.queuejob.internal.store;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

import dev.queuejob.JobInfo;
import dev.queuejob.JobState;
import dev.queuejob.internal.store.JobJournal.ClaimedEntry;
import dev.queuejob.internal.store.JobJournal.CountedEntry;
import dev.queuejob.internal.store.JobWatches.JobEnd;
import dev.queuejob.internal.support.JobIds;
import dev.queuejob.testing.TestBackend;
import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

/** What every {@link JobJournal} and {@link JobWatches} does. */
public abstract class JournalContract extends StoreTest {

	private static final Set<JobState> ANY = Set.of(JobState.values());

	protected JournalContract(Supplier<? extends TestBackend> backends) {
		super(backends);
	}

	protected JobJournal journal() {
		return store.abilities().journal().orElseThrow();
	}

	private JobWatches watches() {
		return store.abilities().watches().orElseThrow();
	}

	private JobDirectory directory() {
		return store.abilities().directory().orElseThrow();
	}

	protected static JournalEntry entry(String entryName, String value) {
		return new JournalEntry(entryName, value.getBytes(StandardCharsets.UTF_8));
	}

	private boolean record(Delivery claim, String entryName, String value) {
		return journal().record(List.of(new ClaimedEntry(claim, entry(entryName, value)))).get(0);
	}

	protected boolean watch(Delivery claim, String watcher) {
		return journal().record(List.of(new ClaimedEntry(claim, entry("watched", ""), List.of(watcher)))).get(0);
	}

	protected static CountedEntry counted(String id, String entryName, int amount) {
		return new CountedEntry(id, entry(entryName, entryName), "ended", amount);
	}

	private List<String> unacknowledged() {
		List<String> watchers = new ArrayList<>();
		watches().forEachEnd(name, (end) -> watchers.add(end.watcher()));
		return watchers;
	}

	protected List<String> values(String id, String prefix) {
		return journal().read(name, id, prefix, "", 1000)
			.stream()
			.map((entry) -> new String(entry.value(), StandardCharsets.UTF_8))
			.toList();
	}

	/** Claims and acknowledges ends until it has this many. */
	private List<JobEnd> takeEnds(int count) {
		List<JobEnd> taken = new ArrayList<>();
		await().pollDelay(Duration.ZERO).until(() -> {
			List<JobEnd> ends = watches().claimEnds(LONG);
			watches().acknowledge(ends);
			taken.addAll(ends);
			return taken.size() >= count;
		});
		assertThat(watches().claimEnds(LONG)).isEmpty();
		return taken;
	}

	@Test
	void keepsTheFirstValueOfEachNameAndReadsByPrefixInPages() {
		JobFeed feed = feed();
		enqueue(job("a"));
		Delivery claim = takeOne(feed);
		assertThat(journal().mayHaveEntries(claim)).isFalse();
		List.of("s/%", "s/A", "s/a", "s/a\0", "s/\u00e9", "t")
			.forEach((each) -> assertThat(record(claim, each, each)).isTrue());
		assertThat(record(claim, "s/a", "second")).isTrue();
		assertThat(record(claim, "u", "")).isTrue();
		assertThat(values(claim.id(), "s/")).containsExactly("s/%", "s/A", "s/a", "s/a\0", "s/\u00e9");
		assertThat(values(claim.id(), "u")).containsExactly("");
		assertThat(journal().read(name, claim.id(), "s/", "s/A", 2)).extracting(JournalEntry::name)
			.containsExactly("s/a", "s/a\0");
		assertThat(journal().read(name + "-other", claim.id(), "", "", 2)).isEmpty();
		assertThat(journal().read(name, "malformed", "", "", 2)).isEmpty();
		settle(feed, claim, Transition.dead(ERRORS));
		store.retry(name, claim.id());
		assertThat(journal().mayHaveEntries(takeOne(feed))).isTrue();
		assertThat(values(claim.id(), "")).hasSize(7);
	}

	@Test
	void aWorkerThatHasLostItsClaimRecordsNothing() {
		JobFeed feed = feed(Duration.ofMillis(1), null, null);
		enqueue(job("a"));
		Delivery lost = takeOne(feed);
		assertThat(record(lost, "before", "before")).isTrue();
		Delivery current = takeOne(feed);
		assertThat(journal().mayHaveEntries(current)).isTrue();
		assertThat(journal().record(
				List.of(new ClaimedEntry(lost, entry("a", "lost")), new ClaimedEntry(current, entry("a", "current")))))
			.containsExactly(false, true);
		assertThat(watch(lost, name)).isFalse();
		assertThat(values(lost.id(), "")).containsExactly("current", "before");
	}

	@Test
	void aSuspensionClearsTheCrashCount() {
		JobFeed feed = feed(Duration.ofMillis(1), null, null);
		enqueue(job("a"));
		takeOne(feed);
		Delivery afterCrash = takeOne(feed);
		assertThat(afterCrash.crashes()).isOne();
		settle(feed, afterCrash, Transition.suspend(Duration.ofMillis(1)));
		assertThat(takeOne(feed).crashes()).isZero();
	}

	@Test
	void readsLargeEntriesAFewAtATime() {
		enqueue(job("a"));
		Delivery claim = takeOne(feed());
		numbers(7).forEach((each) -> record(claim, each, "x".repeat(1 << 20)));
		assertThat(journal().read(name, claim.id(), "", "", 1000).size()).isBetween(1, 6);
	}

	@Test
	void anAppendedEntryWakesASuspendedJobButNoOtherWaitingOne() {
		JobFeed feed = feed();
		String delayed = enqueue(job("delayed").withDue(Due.after(LONG)));
		String id = enqueue(job("a").withOrderKey("line"));
		enqueue(job("behind").withOrderKey("line"));
		settle(feed, takeOne(feed), Transition.suspend(LONG));
		assertThat(directory().find(name, id).orElseThrow())
			.extracting(JobInfo::state, JobInfo::reason, JobInfo::attempt)
			.containsExactly(JobState.SCHEDULED, JobInfo.Reason.SUSPENDED, 0);
		numbers(12)
			.forEach((each) -> assertThat(journal().append(name, delayed, "go/", each.getBytes(StandardCharsets.UTF_8)))
				.isTrue());
		assertThat(values(delayed, "go/")).isEqualTo(numbers(12));
		assertNothingToClaim(feed);
		journal().append(name, id, "go/", new byte[1]);
		Delivery resumed = takeOne(feed);
		assertThat(resumed.id()).isEqualTo(id);
		assertThat(journal().mayHaveEntries(resumed)).isTrue();
		settle(feed, resumed, Transition.retry(LONG, ERRORS));
		journal().wake(name, List.of(id));
		assertNothingToClaim(feed);
		assertThat(directory().find(name, id).orElseThrow().reason()).isEqualTo(JobInfo.Reason.RETRYING);
		directory().cancel(name, delayed);
		assertThat(journal().append(name, delayed, "go/", new byte[1])).isFalse();
		assertThat(journal().append(name, JobIds.next(), "go/", new byte[1])).isFalse();
	}

	@Test
	void aWakeUpThatRacesTheSuspensionIsNotLostAndCountsOnce() throws Exception {
		JobFeed feed = feed();
		String id = enqueue(job("a"));
		Delivery claim = takeOne(feed);
		for (int round = 0; round < 20; round++) {
			List<Delivery> held = List.of(claim);
			Deque<Runnable> tasks = new ConcurrentLinkedDeque<>(
					List.of(() -> settleAll(feed, held, Transition.suspend(LONG)),
							(round % 2 == 0) ? () -> journal().wake(name, List.of(id))
									: () -> journal().append(name, id, "go/", new byte[1])));
			race(2, () -> {
				tasks.pop().run();
				return true;
			});
			claim = takeOne(feed);
		}
		settle(feed, claim, Transition.suspend(LONG));
		assertNothingToClaim(feed);
	}

	@Test
	void countsEachNameOnce() throws Exception {
		String id = enqueue(job("a"));
		List<CountedEntry> entries = numbers(300).stream().map((each) -> counted(id, "child/" + each, 1)).toList();
		race(4, () -> journal().addAndCount(name, entries.subList(0, 200)));
		assertThat(journal().addAndCount(name, entries.subList(100, 300))).hasSize(200).containsOnly(300L);
		assertThat(values(id, "ended")).containsExactly("300");
	}

	@Test
	void countsAmountsForJobsInAnyStateInOneCall() {
		JobFeed feed = feed();
		String succeeded = enqueue(job("succeeded"));
		settle(feed, takeOne(feed), Transition.SUCCESS);
		String running = enqueue(job("running"));
		takeOne(feed);
		String waiting = enqueue(job("waiting"));
		List<CountedEntry> entries = List.of(counted(waiting, "a", 2), counted(JobIds.next(), "a", 3),
				counted(running, "a", 5), counted(waiting, "b", 7), counted(waiting, "b", 7),
				counted("malformed", "a", 1), counted(succeeded, "a", 11),
				new CountedEntry(waiting, entry("c", "c"), "other", 13));
		for (int call = 0; call < 2; call++) {
			assertThat(journal().addAndCount(name, entries)).containsExactly(9L, 0L, 5L, 9L, 9L, 0L, 11L, 13L);
		}
		assertThat(values(waiting, "")).containsExactly("a", "b", "c", "9", "13");
	}

	@Test
	void keepsAResultForTheLeastAgeWhateverTheCapAndThenTrimsTheJournalWithItsJob() {
		JobFeed feed = feed();
		List<String> ids = store.enqueue(List.of(job("a"), job("b").withKey(new NewJob.Key("k", false))));
		for (Delivery claim : take(feed, 2)) {
			record(claim, "step", "step");
			settle(feed, claim, Transition.success(new Transition.Result(new byte[] { '7' }, true)));
		}
		directory().trim(name, new RetentionRule(Duration.ZERO, 0, null, null, LONG));
		assertThat(ids).allSatisfy((id) -> assertThat(values(id, "")).containsExactly("7", "step"));
		assertThat(count(JobState.SUCCEEDED)).isEqualTo(2);
		directory().trim(name, new RetentionRule(LONG, 0, null));
		assertThat(ids).allSatisfy((id) -> assertThat(values(id, "")).isEmpty());
	}

	@Test
	void aReplacementOrADeletionClearsTheJournal() {
		JobFeed feed = feed();
		NewJob.Key key = new NewJob.Key("k", true);
		String id = enqueue(job("old").withKey(key));
		Delivery old = takeOne(feed);
		record(old, "step", "old");
		settle(feed, old, Transition.suspend(LONG));
		enqueue(job("new").withKey(key));
		assertThat(values(id, "")).isEmpty();
		record(takeOne(feed), "step", "new");
		store.abilities().scanner().orElseThrow().change(name, JobAction.DELETE, ANY, List.of(id));
		assertThat(values(id, "")).isEmpty();
	}

	private String watched(String payload) {
		return enqueue(job(payload).withWatcher(payload));
	}

	@Test
	void reportsEachWayThatAWorkerEndsAJob() {
		JobFeed feed = feed();
		AtomicInteger calls = new AtomicInteger();
		closeLater(watches().onEnds(calls::incrementAndGet));
		String succeeded = watched("succeeded");
		settle(feed, takeOne(feed), Transition.retry(Duration.ofMillis(1), ERRORS));
		assertThat(watches().claimEnds(LONG)).isEmpty();
		Delivery last = takeOne(feed);
		assertThat(watch(last, "second")).isTrue();
		assertThat(watch(last, "second")).isTrue();
		Transition success = Transition.success(new Transition.Result(new byte[] { 7 }, false));
		settle(feed, last, success);
		settle(feed, last, success);
		await().until(() -> calls.get() > 0);
		assertThat(takeEnds(2)).allSatisfy((end) -> assertThat(end.result()).containsExactly(7))
			.extracting(JobEnd::watcher, JobEnd::jobId, JobEnd::state)
			.containsExactlyInAnyOrder(tuple("succeeded", succeeded, JobState.SUCCEEDED),
					tuple("second", succeeded, JobState.SUCCEEDED));
		assertThat(values(succeeded, JournalEntry.RESULT)).isEmpty();
		enqueue(job("watched late"));
		Delivery late = takeOne(feed);
		watch(late, "late");
		settle(feed, late, Transition.SUCCESS);
		String dead = watched("dead");
		settle(feed, takeOne(feed), Transition.dead(ERRORS));
		store.retry(name, dead);
		settle(feed, takeOne(feed), Transition.SUCCESS);
		String stopped = watched("stopped");
		Delivery running = takeOne(feed);
		directory().cancel(name, stopped);
		settle(feed, running, Transition.suspend(LONG));
		assertThat(takeEnds(3)).extracting(JobEnd::watcher, JobEnd::state)
			.containsExactlyInAnyOrder(tuple("late", JobState.SUCCEEDED), tuple("dead", JobState.DEAD),
					tuple("stopped", JobState.CANCELLED));
	}

	@Test
	void reportsEachOtherWayThatAJobEnds() {
		JobFeed feed = feed(Duration.ofMillis(1), null, null);
		String lapsed = watched("lapsed");
		takeOne(feed);
		directory().cancel(name, lapsed);
		directory().cancel(name, watched("cancelled"));
		JobScanner scanner = store.abilities().scanner().orElseThrow();
		scanner.change(name, JobAction.CANCEL, ANY, List.of(watched("selected")));
		scanner.change(name, JobAction.DELETE, ANY, List.of(watched("deleted")));
		enqueue(job("a").withWatcher("expired").withExpiry(Due.at(Instant.EPOCH.plusSeconds(1))));
		await().until(() -> feed.poll(true) != null && count(JobState.CANCELLED) == 4);
		directory().trim(name, new RetentionRule(Duration.ZERO, 0, 0));
		assertThat(takeEnds(5)).extracting(JobEnd::watcher, JobEnd::state)
			.containsExactlyInAnyOrder(tuple("lapsed", JobState.CANCELLED), tuple("cancelled", JobState.CANCELLED),
					tuple("selected", JobState.CANCELLED), tuple("expired", JobState.CANCELLED),
					tuple("deleted", null));
	}

	@Test
	void aWatcherGoesToTheHolderOfItsKeyAndOutlastsAReplacement() {
		JobFeed feed = feed();
		AliasStore aliases = store.abilities().aliases().orElseThrow();
		String unique = enqueue(job("holder").withKey(new NewJob.Key("u", false)));
		Delivery running = takeOne(feed);
		List<NewJob> children = List.of(job("a").withKey(new NewJob.Key("u", false)).withWatcher("merged"),
				job("b").withKey(new NewJob.Key("r", true)).withWatcher("replaced"));
		aliases.enqueueDeferred(children);
		enqueue(job("c").withKey(new NewJob.Key("r", true)));
		settle(feed, running, Transition.SUCCESS);
		settle(feed, takeOne(feed), Transition.SUCCESS);
		aliases.enqueueDeferred(children);
		assertThat(takeEnds(2)).extracting(JobEnd::watcher, JobEnd::jobId)
			.containsExactlyInAnyOrder(tuple("merged", unique), tuple("replaced", children.get(1).id()));
	}

	@Test
	void anEndComesAgainUntilItIsAcknowledged() {
		String id = watched("w");
		assertThat(unacknowledged()).isEmpty();
		directory().cancel(name, id);
		assertThat(watches().claimEnds(Duration.ofMillis(50))).hasSize(1);
		assertThat(unacknowledged()).containsExactly("w");
		takeEnds(1);
		assertThat(unacknowledged()).isEmpty();
	}

	@Test
	void jobsMayShareAWatcherAndEachEndHasItsOwnResult() {
		JobFeed feed = feed();
		List<String> watchers = List.of("shared", "shared", "own", "shared");
		List<String> ids = store.enqueue(watchers.stream().map((each) -> job("a").withWatcher(each)).toList());
		feed.settle(take(feed, 4).stream()
			.map((claim) -> new Settlement(claim,
					Transition.success(new Transition.Result(new byte[] { (byte) ids.indexOf(claim.id()) }, false))))
			.toList());
		assertThat(takeEnds(4)).hasSize(4).allSatisfy((end) -> {
			assertThat(end.jobId()).isEqualTo(ids.get(end.result()[0]));
			assertThat(end.watcher()).isEqualTo(watchers.get(end.result()[0]));
		});
	}

	@Test
	void jobsThatAllShareOneWatcherEachEndOnceByAnyRoute() {
		JobFeed feed = feed();
		List<String> ids = store.enqueue(numbers(5).stream().map((each) -> job(each).withWatcher("shared")).toList());
		List<Delivery> claims = take(feed, 3);
		journal().record(List
			.of(new JobJournal.ClaimedEntry(claims.get(0), new JournalEntry("a", new byte[1]), List.of("own"))));
		settleAll(feed, claims.subList(0, 2), Transition.SUCCESS);
		settle(feed, claims.get(2), Transition.dead(ERRORS));
		directory().cancel(name, ids.get(3));
		new QueueSelection(store, name, JobFilter.ALL.withIds(ids.subList(0, 4))).apply(JobAction.DELETE);
		new QueueSelection(store, name, JobFilter.ALL).apply(JobAction.DELETE);
		assertThat(takeEnds(6)).extracting(JobEnd::watcher, JobEnd::jobId, JobEnd::state)
			.containsExactlyInAnyOrder(tuple("own", ids.get(0), JobState.SUCCEEDED),
					tuple("shared", ids.get(0), JobState.SUCCEEDED), tuple("shared", ids.get(1), JobState.SUCCEEDED),
					tuple("shared", ids.get(2), JobState.DEAD), tuple("shared", ids.get(3), JobState.CANCELLED),
					tuple("shared", ids.get(4), null));
	}

}
