package dev.queuejob.internal.store.jdbc;

import java.time.Instant;
import java.util.List;
import java.util.UUID;

import dev.queuejob.internal.store.JobAction;
import dev.queuejob.internal.support.Limits;
import dev.queuejob.internal.support.Micros;

/**
 * A queue's dead rows that are free and in no order key's line.
 *
 * @param database where they are
 * @param queue the queue's name
 * @param diedBy the latest time of death that counts
 */
record DeadRows(Database database, String queue, Instant diedBy) {

	private static final String LAST_ID = new UUID(-1, -1).toString();

	/** Retries or deletes a batch of the oldest, and returns how many. */
	int change(SqlSession sql, JobAction action) {
		Parameters batch = sql.parameters()
			.queue(queue)
			.with("state", RowState.DEAD.stored())
			.with("edgeAt", Micros.of(diedBy))
			.with("id", LAST_ID)
			.with("max", Limits.MAX_BATCH);
		return (action == JobAction.RETRY) ? sql.atomically(() -> retry(sql, batch))
				: new FinishedJobDeleter(database, queue).deleteJobs(sql, RowState.DEAD, batch);
	}

	private static int retry(SqlSession sql, Parameters batch) {
		List<String> ids = sql.pick("pick-finished", batch, SqlSession.ID);
		sql.updateAll("revive", ids);
		sql.updateAll("insert-expiries", ids);
		return ids.size();
	}

}
