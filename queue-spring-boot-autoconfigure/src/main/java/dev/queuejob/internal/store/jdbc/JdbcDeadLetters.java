package dev.queuejob.internal.store.jdbc;

import java.time.Instant;
import java.util.List;
import java.util.UUID;

import dev.queuejob.internal.store.DeadLetterBatches;
import dev.queuejob.internal.store.JobAction;
import dev.queuejob.internal.store.Signal;
import dev.queuejob.internal.store.Signals;
import dev.queuejob.internal.support.Limits;
import dev.queuejob.internal.support.Micros;

/** Retries or deletes the dead rows that are free and in no order key's line. */
final class JdbcDeadLetters implements DeadLetterBatches {

	private static final String LAST_ID = new UUID(-1, -1).toString();

	private final Database database;

	private final Signals signals;

	JdbcDeadLetters(Database database, Signals signals) {
		this.database = database;
		this.signals = signals;
	}

	@Override
	public int changeOldest(String queue, JobAction action, Instant diedBy) {
		int changed = database.onOwn((sql) -> {
			Parameters batch = sql.parameters()
				.queue(queue)
				.with("state", RowState.DEAD.stored())
				.with("edgeAt", Micros.of(diedBy))
				.with("id", LAST_ID)
				.with("max", Limits.MAX_BATCH);
			return (action == JobAction.RETRY) ? sql.atomically(() -> retry(sql, batch))
					: new FinishedJobDeleter(database, queue).deleteJobs(sql, RowState.DEAD, batch);
		});
		if (changed > 0) {
			signals.send(Signal.changed(queue));
		}
		return changed;
	}

	private static int retry(SqlSession sql, Parameters batch) {
		List<String> ids = sql.pick("pick-finished", batch, SqlSession.ID);
		sql.updateAll("revive", ids);
		sql.updateAll("insert-expiries", ids);
		return ids.size();
	}

}
