package dev.queuejob.store.jdbc;

import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;

import dev.queuejob.store.RetentionRule;
import dev.queuejob.support.Limits;
import dev.queuejob.support.Micros;
import org.jspecify.annotations.Nullable;

/** Deletes finished jobs, with their keys, a batch to a transaction. */
final class Cleanup {

	private static final int HISTORY_BATCH = 10_000;

	private final Database database;

	private final String queue;

	Cleanup(Database database, String queue) {
		this.database = database;
		this.queue = queue;
	}

	void trim(RetentionRule retention) {
		Edge edge = edge("history-edge", retention.maxJobs(), retention.maxAge());
		if (edge != null) {
			deleteUpTo(RowState.SUCCEEDED, edge);
			deleteUpTo(RowState.CANCELLED, edge);
			inBatches(edge, HISTORY_BATCH, (sql, parameters) -> sql.update("delete-history", parameters));
		}
		if (database.dialect() == Dialect.POSTGRESQL) {
			database.onOwn((sql) -> sql.update("delete-spent-claims", sql.parameters().queue(queue)));
		}
		Edge deadEdge = (retention.maxDead() != null) ? edge("dead-edge", retention.maxDead(), Duration.ZERO) : null;
		if (deadEdge != null) {
			deleteUpTo(RowState.DEAD, deadEdge);
		}
	}

	long purgeDead() {
		Edge edge = edge("dead-edge", 0, Duration.ZERO);
		return (edge != null) ? deleteUpTo(RowState.DEAD, edge) : 0;
	}

	/** Returns the latest job that is too many or too old. */
	private @Nullable Edge edge(String statement, int keep, Duration maxAge) {
		return database.onOwn((sql) -> sql.first(statement,
				sql.parameters()
					.queue(queue)
					.with("keep", keep)
					.with("scan", keep + 1L)
					.with("maxAge", Micros.of(maxAge)),
				(row, number) -> new Edge(row.getLong("sort_at"), row.getString("id"))))
			.orElse(null);
	}

	private long deleteUpTo(RowState state, Edge edge) {
		return inBatches(edge, Limits.MAX_BATCH,
				(sql, parameters) -> deleteJobs(sql, parameters.with("state", state.stored())));
	}

	private long inBatches(Edge edge, int batchSize, BiFunction<SqlSession, Parameters, Integer> delete) {
		long total = 0;
		int deleted;
		do {
			deleted = database.onOwn((sql) -> delete.apply(sql,
					sql.parameters()
						.queue(queue)
						.with("edgeAt", edge.at())
						.with("id", edge.id())
						.with("max", batchSize)));
			total += deleted;
		}
		while (deleted == batchSize);
		return total;
	}

	private int deleteJobs(SqlSession sql, Parameters parameters) {
		return sql.atomically(() -> {
			List<Finished> jobs = sql.pick("pick-finished", parameters,
					(row, number) -> new Finished(row.getString("id"), row.getBoolean("keyed")));
			List<String> keyed = jobs.stream().filter(Finished::keyed).map(Finished::id).toList();
			// A key that is locked is being taken over by a new job.
			List<String> keys = keyed.isEmpty() ? keyed
					: sql.query("lock-free-keys", parameters.ids(keyed), SqlSession.ID);
			if (!keys.isEmpty()) {
				sql.update("delete-keys", parameters.ids(keys));
			}
			return jobs.isEmpty() ? 0
					: sql.update("delete-jobs", parameters.ids(jobs.stream().map(Finished::id).toList()));
		});
	}

	private record Edge(long at, String id) {
	}

	private record Finished(String id, boolean keyed) {
	}

}
