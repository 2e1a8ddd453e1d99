package dev.queuejob.internal.store.jdbc;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

import dev.queuejob.internal.store.RetentionRule;
import dev.queuejob.internal.support.Limits;
import dev.queuejob.internal.support.Micros;
import org.jspecify.annotations.Nullable;

import org.springframework.util.StringUtils;

/** Deletes finished jobs, with all that is stored of them, a batch to a transaction. */
final class FinishedJobDeleter {

	private static final int HISTORY_BATCH = 10_000;

	private final Database database;

	private final String queue;

	FinishedJobDeleter(Database database, String queue) {
		this.database = database;
		this.queue = queue;
	}

	void trim(RetentionRule retention) {
		Edge edge = edge("history-edge", retention.maxJobs(), retention.maxAge());
		if (edge != null) {
			Edge succeeded = atLeastAsOld(edge, retention.minAge());
			deleteUpTo(RowState.SUCCEEDED, succeeded);
			deleteUpTo(RowState.CANCELLED, edge);
			deleteHistoryUpTo(succeeded);
		}
		if (database.dialect() == Dialect.POSTGRESQL) {
			database.onOwn((sql) -> sql.update("delete-spent-claims", sql.parameters().queue(queue)));
		}
		if (retention.maxDead() != null) {
			deleteUpTo(RowState.DEAD, edge("dead-edge", retention.maxDead(), Duration.ZERO));
		}
		if (retention.maxDeadAge() != null) {
			deleteUpTo(RowState.DEAD, edge("old-dead-edge", 0, retention.maxDeadAge()));
		}
	}

	/** Returns the latest job that is too many or too old. */
	private @Nullable Edge edge(String statement, int keep, Duration maxAge) {
		return database.onOwn((sql) -> sql.first(statement,
				sql.parameters()
					.queue(queue)
					.with("keep", keep)
					.with("scan", keep + 1L)
					.with("maxAge", Micros.of(maxAge)),
				(row, number) -> new Edge(row.getLong("place_at"), row.getString("id"))))
			.orElse(null);
	}

	private Edge atLeastAsOld(Edge edge, Duration minAge) {
		if (minAge.isZero()) {
			return edge;
		}
		long latest = database.onOwn(SqlSession::now) - Micros.of(minAge);
		return (edge.at() <= latest) ? edge : new Edge(latest, edge.id());
	}

	/**
	 * Finds the start once. Until a vacuum, the index begins with entries for all that
	 * has been deleted before, which every batch would have to pass.
	 */
	private void deleteHistoryUpTo(Edge edge) {
		firstNumber("history-start").ifPresent((start) -> {
			// Only a queue with terms or journals needs its jobs deleted by their ids.
			if (firstNumber("has-terms-or-entries").isEmpty()) {
				inBatches(edge, HISTORY_BATCH,
						(sql, parameters) -> sql.update("delete-history", parameters.with("startAt", start)));
				return;
			}
			if (database.dialect() == Dialect.POSTGRESQL) {
				inBatches(edge, HISTORY_BATCH / 2, (sql, parameters) -> sql
					.atomically(() -> deleteHistoryWithTerms(sql, parameters.with("startAt", start))));
				return;
			}
			inBatches(edge, Limits.MAX_BATCH, (sql, parameters) -> sql.atomically(() -> new JobEraser(sql, queue)
				.deleteHistory(sql.query("find-old-history", parameters.with("startAt", start), SqlSession.ID))));
		});
	}

	/**
	 * Jobs that finished together mostly have neighbouring ids, so one probe can rule out
	 * that any of them has a journal or an expiry.
	 */
	private int deleteHistoryWithTerms(SqlSession sql, Parameters batch) {
		List<String> ids = List.of(StringUtils.delimitedListToStringArray(
				sql.first("delete-history-with-terms", batch, (row, number) -> Optional.ofNullable(row.getString(1)))
					.orElseThrow()
					.orElse(""),
				" "));
		if (!ids.isEmpty()
				&& sql.first("leftovers-between", sql.parameters().queue(queue).between(ids), (row, number) -> true)
					.isPresent()) {
			new JobEraser(sql, queue).deleteLeftovers(ids);
		}
		return ids.size();
	}

	private Optional<Long> firstNumber(String statement) {
		return database
			.onOwn((sql) -> sql.first(statement, sql.parameters().queue(queue), (row, number) -> row.getLong(1)));
	}

	private void deleteUpTo(RowState state, @Nullable Edge edge) {
		if (edge != null) {
			inBatches(edge, Limits.MAX_BATCH, (sql, parameters) -> deleteJobs(sql, state, parameters));
		}
	}

	private void inBatches(Edge edge, int batchSize, BiFunction<SqlSession, Parameters, Integer> delete) {
		int deleted;
		do {
			deleted = database.onOwn((sql) -> delete.apply(sql,
					sql.parameters()
						.queue(queue)
						.with("edgeAt", edge.at())
						.with("id", edge.id())
						.with("max", batchSize)));
		}
		while (deleted == batchSize);
	}

	/** A job whose key is locked is left for the next trim. */
	int deleteJobs(SqlSession sql, RowState state, Parameters parameters) {
		return sql.atomically(() -> {
			List<Finished> jobs = sql.pick("pick-finished", parameters.with("state", state.stored()),
					(row, number) -> new Finished(row.getString("id"), row.getBoolean("keyed")));
			JobEraser eraser = new JobEraser(sql, queue);
			Set<String> locked = eraser
				.deleteFreeKeys(jobs.stream().filter(Finished::keyed).map(Finished::id).toList());
			List<String> free = jobs.stream().map(Finished::id).filter((id) -> !locked.contains(id)).toList();
			if (state == RowState.SUCCEEDED && sql.dialect() == Dialect.POSTGRESQL) {
				// The history may rely on these for payloads. Another trim may be at it.
				sql.updateAll("delete-from-history", sql.queryAll("lock-free-history", free, SqlSession.ID));
			}
			return eraser.deleteRows(free);
		});
	}

	private record Edge(long at, String id) {
	}

	private record Finished(String id, boolean keyed) {
	}

}
