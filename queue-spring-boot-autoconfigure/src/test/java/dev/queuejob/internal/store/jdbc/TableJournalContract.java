package dev.queuejob.internal.store.jdbc;

import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;

import javax.sql.DataSource;

import dev.queuejob.JobState;
import dev.queuejob.internal.store.Delivery;
import dev.queuejob.internal.store.JobAction;
import dev.queuejob.internal.store.JobFeed;
import dev.queuejob.internal.store.JobJournal.ClaimedEntry;
import dev.queuejob.internal.store.JobStore;
import dev.queuejob.internal.store.JobWatches;
import dev.queuejob.internal.store.JobWatches.JobEnd;
import dev.queuejob.internal.store.JournalContract;
import dev.queuejob.internal.store.JournalEntry;
import dev.queuejob.internal.store.NewJob;
import dev.queuejob.internal.store.Settlement;
import dev.queuejob.internal.store.TransactionalStore;
import dev.queuejob.internal.store.Transition;
import dev.queuejob.testing.SqlBackend;
import dev.queuejob.testing.TestNode;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.TransactionStatus;
import org.springframework.util.function.ThrowingConsumer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

/**
 * How journals and watchers live with the application's transactions. The pool has one
 * connection beside the reserved ones, so nothing else gets one during a transaction.
 */
abstract class TableJournalContract extends JournalContract {

	private static final byte[] GO = { 'g', 'o' };

	private TestNode node;

	TableJournalContract(Supplier<SqlBackend> backends) {
		super(backends);
	}

	@Override
	protected JobStore emptyStore() {
		if (node == null) {
			node = new TestNode(backend()).properties("spring.datasource.hikari.maximum-pool-size=3")
				.properties(((SqlBackend) backend()).strictSnapshots())
				.start();
		}
		return node.store(name);
	}

	@AfterAll
	void closeTheNode() {
		if (node != null) {
			node.close();
		}
	}

	/** Its snapshot is older than all that the work does. */
	private void inTransaction(Consumer<TransactionStatus> work) {
		TransactionsContract.transactions(node).executeWithoutResult((status) -> {
			node.bean(JdbcClient.class).sql("select count(*) from queue_job").query(Long.class).single();
			work.accept(status);
		});
	}

	/** Commits behind Spring's back, so that no callback follows, as after a kill. */
	private void commitAndDie(TransactionStatus status) {
		ThrowingConsumer.<Connection>of(Connection::commit)
			.accept(DataSourceUtils.getConnection(node.bean(DataSource.class)));
		status.setRollbackOnly();
	}

	private String enqueueApart(NewJob job) {
		return store.abilities().aliases().orElseThrow().enqueueDeferred(List.of(job)).get(0);
	}

	private boolean record(Delivery claim, String step) {
		return journal().record(List.of(new ClaimedEntry(claim, entry(step, step)))).get(0);
	}

	private boolean recordInTransaction(Delivery claim, String step) {
		return store.abilities()
			.transactionalJournal()
			.orElseThrow()
			.recordInTransaction(new ClaimedEntry(claim, entry(step, step)));
	}

	private long rowsOfQueue(String table) {
		return ((SqlBackend) backend()).jdbc()
			.sql("select count(*) from queue_" + table + " where queue = ?")
			.param(name)
			.query(Long.class)
			.single();
	}

	@Test
	void anAppendSeesTheJobsOfItsTransactionAndRollsBackWithIt() {
		JobFeed feed = feed();
		String suspended = enqueue(job("suspended"));
		settle(feed, takeOne(feed), Transition.suspend(LONG));
		inTransaction((status) -> {
			assertThat(journal().append(name, suspended, "s/", GO)).isTrue();
			status.setRollbackOnly();
		});
		assertThat(values(suspended, "")).isEmpty();
		assertNothingToClaim(feed);

		inTransaction((status) -> {
			assertThat(journal().append(name, enqueue(job("own")), "s/", GO)).isTrue();
			assertThat(journal().append(name, enqueueApart(job("newer")), "s/", GO)).isTrue();
		});
		assertThat(feed.claim(name, 10, 1000).deliveries()).hasSize(2).allSatisfy((claim) -> {
			assertThat(journal().mayHaveEntries(claim)).isTrue();
			assertThat(values(claim.id(), "s/")).containsExactly("go");
		});
	}

	@Test
	void anOpenAppendHoldsUpNoRunAndItsCommitAloneWakesTheJob() {
		JobFeed feed = feed();
		inTransaction((status) -> {
			String id = enqueueApart(job("a"));
			Delivery claim = takeOne(feed);
			assertThat(journal().append(name, id, "s/", GO)).isTrue();
			assertThat(feed.renew(List.of(claim))).containsExactly(JobFeed.LeaseStatus.HELD);
			assertThat(record(claim, "step")).isTrue();
			assertThat(values(id, "")).containsExactly("step");
			assertThat(settle(feed, claim, Transition.suspend(LONG))).isEqualTo(JobFeed.SettleResult.SAVED);
			assertNothingToClaim(feed);
			commitAndDie(status);
		});
		assertThat(values(takeOne(feed).id(), "s/")).containsExactly("go");
		assertThat(rowsOfQueue("wakeup")).isZero();
	}

	@Test
	void aJobThatTheApplicationHasLockedIsCountedForAndWokenLater() {
		JobFeed feed = feed();
		String id = enqueue(job("a"));
		settle(feed, takeOne(feed), Transition.suspend(LONG));
		inTransaction((status) -> {
			store.abilities().directory().orElseThrow().reprioritize(name, id, 1);
			assertThat(journal().addAndCount(name, List.of(counted(id, "child", 1)))).containsExactly(1L);
			journal().wake(name, List.of(id));
			assertNothingToClaim(feed);
		});
		assertThat(takeOne(feed).id()).isEqualTo(id);
	}

	@Test
	void countingForARunningJobDoesNotWakeIt() {
		JobFeed feed = feed();
		String id = enqueue(job("a"));
		Delivery claim = takeOne(feed);
		journal().addAndCount(name, List.of(counted(id, "child", 1)));
		settle(feed, claim, Transition.suspend(LONG));
		assertNothingToClaim(feed);
		assertThat(rowsOfQueue("wakeup")).isZero();
	}

	@Test
	void anEntryThatIsCommittedAfterItsJobsDeletionGoesAtTheNextPoll() {
		JobFeed feed = feed();
		String id = enqueue(job("a"));
		record(takeOne(feed), "step");
		inTransaction((status) -> {
			journal().append(name, id, "s/", GO);
			assertThat(store.abilities()
				.scanner()
				.orElseThrow()
				.change(name, JobAction.DELETE, Set.of(JobState.RUNNING), List.of(id))
				.changed()).containsExactly(id);
		});
		feed.poll(true);
		assertThat(rowsOfQueue("journal")).isZero();
		assertThat(rowsOfQueue("wakeup")).isZero();
	}

	@Test
	void anOpenReplacementClearsEntriesNewerThanItsSnapshotAndHoldsUpNoOtherJob() {
		JobFeed feed = feed();
		NewJob.Key key = new NewJob.Key("k", true);
		inTransaction((status) -> {
			enqueueApart(job("old").withKey(key));
			Delivery old = takeOne(feed);
			record(old, "old");
			settle(feed, old, Transition.suspend(LONG));
			enqueueApart(job("other"));
			Delivery other = takeOne(feed);
			enqueue(job("new").withKey(key));
			assertThat(record(other, "other")).isTrue();
		});
		assertThat(values(takeOne(feed).id(), "")).isEmpty();
	}

	@Test
	void aStepInATransactionCommitsWithItAndKeepsTheClaimUntilThen() {
		JobFeed feed = feed(Duration.ofMillis(1), null, null);
		String id = enqueue(job("a"));
		Delivery first = takeOne(feed);
		inTransaction((status) -> {
			assertThat(recordInTransaction(first, "undone")).isTrue();
			status.setRollbackOnly();
		});
		inTransaction((status) -> {
			feed.renew(List.of(first));
			assertThat(recordInTransaction(first, "kept")).isTrue();
			assertNothingToClaim(feed);
		});
		inTransaction((status) -> assertThat(recordInTransaction(first, "kept")).isFalse());
		inTransaction((status) -> {
			takeOne(feed);
			assertThat(recordInTransaction(first, "late")).isFalse();
		});
		assertThat(values(id, "")).containsExactly("kept");
	}

	@Test
	void aSuccessInATransactionKeepsItsResultAndReportsItsEndWithTheCommit() {
		JobFeed feed = feed();
		JobWatches watches = store.abilities().watches().orElseThrow();
		TransactionalStore transactional = store.abilities().transactions().orElseThrow();
		AtomicInteger calls = new AtomicInteger();
		closeLater(watches.onEnds(calls::incrementAndGet));
		List<String> ids = enqueueAll(List.of("watched", "unwatched"));
		List<Settlement> successes = take(feed, 2).stream()
			.map((claim) -> new Settlement(claim, Transition.success(new Transition.Result(GO, true))))
			.toList();
		inTransaction((status) -> {
			watch(successes.get(0).delivery(), "w");
			assertThat(transactional.completeInTransaction(successes)).isTrue();
			status.setRollbackOnly();
		});
		assertThat(watches.claimEnds(LONG)).isEmpty();
		assertThat(values(ids.get(0), JournalEntry.RESULT)).isEmpty();
		assertThat(calls).hasValue(0);

		inTransaction((status) -> assertThat(transactional.completeInTransaction(successes)).isTrue());
		assertThat(calls).hasValue(1);
		assertThat(ids).allSatisfy((id) -> assertThat(values(id, JournalEntry.RESULT)).containsExactly("go"));
		List<JobEnd> ends = watches.claimEnds(LONG);
		watches.acknowledge(ends);
		assertThat(ends).extracting(JobEnd::watcher, JobEnd::jobId, JobEnd::state, JobEnd::result)
			.containsExactly(tuple("w", ids.get(0), JobState.SUCCEEDED, GO));
	}

}
