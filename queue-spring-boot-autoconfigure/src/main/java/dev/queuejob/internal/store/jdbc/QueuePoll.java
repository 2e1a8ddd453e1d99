package dev.queuejob.internal.store.jdbc;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

import dev.queuejob.JobState;
import dev.queuejob.internal.store.DueLookahead;
import dev.queuejob.internal.store.PollResult;
import dev.queuejob.internal.store.PollResultBuilder;
import dev.queuejob.internal.store.Signals;
import dev.queuejob.internal.support.Limits;
import org.jspecify.annotations.Nullable;

/** Looks at many queues in one query, and then moves on whatever is overdue in them. */
final class QueuePoll {

	/** One statement takes these, and each batch costs a poll of the queue. */
	private static final int DUE_BATCH_ON_POSTGRESQL = 4 * Limits.MAX_BATCH;

	private final Database database;

	private final Signals signals;

	private final OrderKeyScheduler orderKeys;

	private final Map<String, DueLookahead<DueRows.Place>> lookaheads;

	private final boolean judgeLeases;

	private final Duration readRunningIn;

	/**
	 * Prepares one poll.
	 * @param readRunningIn zero to look at the running jobs, or else how soon another
	 * poll is to do that
	 */
	QueuePoll(Database database, Signals signals, OrderKeyScheduler orderKeys,
			Map<String, DueLookahead<DueRows.Place>> lookaheads, boolean judgeLeases, Duration readRunningIn) {
		this.lookaheads = lookaheads;
		this.database = database;
		this.signals = signals;
		this.orderKeys = orderKeys;
		this.judgeLeases = judgeLeases;
		this.readRunningIn = readRunningIn;
	}

	Map<String, PollResult> of(Set<String> queues) {
		Map<String, PollResult> results = new HashMap<>();
		List<Snapshot> sightings = database.onOwn((sql) -> look(sql, queues));
		Set<String> withTenants = withTenants(sightings, queues);
		for (Snapshot sighting : sightings) {
			results.put(sighting.queue(), act(sighting, withTenants.contains(sighting.queue())));
		}
		return results;
	}

	/** Returns the queues in which tenants have ready jobs. MySQL names one at a time. */
	private Set<String> withTenants(List<Snapshot> sightings, Set<String> queues) {
		Set<String> found = new HashSet<>();
		sightings.stream().map(Snapshot::queueWithTenants).filter(Objects::nonNull).forEach(found::add);
		boolean more = database.dialect() == Dialect.MYSQL && !found.isEmpty();
		while (more && found.size() < queues.size()) {
			List<String> others = queues.stream().filter((queue) -> !found.contains(queue)).toList();
			more = found.addAll(database.onOwn((sql) -> sql.query("first-queue-with-tenants",
					sql.parameters().list("queues", others), (row, number) -> row.getString(1))));
		}
		return found;
	}

	private List<Snapshot> look(SqlSession sql, Set<String> queues) {
		return QueueControl.query(sql, "poll", queues,
				sql.parameters().with("readsRunning", readRunningIn.isZero() ? 1 : 0),
				(row, number) -> new Snapshot(row.getString("queue"), row.getString("with_tenants"),
						row.getBoolean("paused"), row.getObject("first_ready") != null,
						row.getObject("first_turn_change") != null, row.getObject("stop_requested") != null,
						(row.getObject("concurrency") != null) ? row.getInt("concurrency") : null,
						Rows.nullableLong(row, "due_in"), Rows.nullableLong(row, "expires_in"),
						Rows.nullableLong(row, "wakeup_in"),
						(judgeLeases && !database.hasJustReconnected()) ? Rows.nullableLong(row, "lapses_in") : null));
	}

	private PollResult act(Snapshot seen, boolean tenantsReady) {
		PollResultBuilder result = new PollResultBuilder();
		result.pollWithin(readRunningIn.isZero() ? null : readRunningIn);
		BatchChanges.Expiry expiry = result.hasCome(seen.expiresIn())
				? database.onOwn((sql) -> sql.atomically(new BatchChanges(sql, signals, seen.queue())::expire))
				: new BatchChanges.Expiry(0, 0);
		result.pollAgainIf(expiry.entries() > 0);
		int promoted = result.hasCome(seen.dueIn()) ? makeDueReady(seen.queue()) : 0;
		lookaheads.computeIfAbsent(seen.queue(), (queue) -> new DueLookahead<>())
			.follow(promoted, new DueRows(database, seen.queue()));
		result.madeReady(promoted > 0);
		result.madeReady(result.hasCome(seen.wakeupIn())
				&& database.onOwn((sql) -> sql.atomically(new JobWaker(sql, seen.queue())::consumeRequests)));
		result.madeReady(result.hasCome(seen.lapsesIn())
				&& database.onOwn((sql) -> sql.atomically(() -> freeLapsed(sql, seen.queue()))) > 0);
		result.pollAgainIf(seen.turnsChanged() && orderKeys.pass(seen.queue()));
		return result.build(seen.ready() || tenantsReady || seen.turnsChanged(), seen.paused(), seen.stopRequested(),
				seen.concurrency(), expiry.cancelled());
	}

	private int makeDueReady(String queue) {
		if (database.dialect() == Dialect.POSTGRESQL) {
			return database
				.onOwn((sql) -> sql.update("make-due-ready", batchOf(sql, queue).with("max", DUE_BATCH_ON_POSTGRESQL)));
		}
		return database.onOwn((sql) -> sql
			.atomically(() -> sql.updateAll("make-ready", sql.pick("pick-due", batchOf(sql, queue), SqlSession.ID))));
	}

	/** A job that was asked to stop is cancelled instead. */
	private int freeLapsed(SqlSession sql, String queue) {
		List<Lapsed> jobs = sql.pick("pick-lapsed", batchOf(sql, queue),
				(row, number) -> new Lapsed(row.getString("id"), row.getBoolean("ends_watched")));
		new EndWriter(sql, signals).report(jobs.stream().filter(Lapsed::endsWatched).map(Lapsed::id).toList(),
				JobState.CANCELLED);
		return sql.updateAll("free-lapsed", jobs.stream().map(Lapsed::id).toList());
	}

	private static Parameters batchOf(SqlSession sql, String queue) {
		return sql.parameters().queue(queue).with("max", Limits.MAX_BATCH);
	}

	private record Lapsed(String id, boolean endsWatched) {
	}

	private record Snapshot(String queue, @Nullable String queueWithTenants, boolean paused, boolean ready,
			boolean turnsChanged, boolean stopRequested, @Nullable Integer concurrency, @Nullable Long dueIn,
			@Nullable Long expiresIn, @Nullable Long wakeupIn, @Nullable Long lapsesIn) {
	}

}
