package dev.queuejob.internal.store.jdbc;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

import dev.queuejob.internal.store.Batches;
import dev.queuejob.internal.support.JobIds;

/** Deletes all that is stored of jobs, in a transaction that has locked their rows. */
final class JobEraser {

	private final SqlSession sql;

	private final String queue;

	JobEraser(SqlSession sql, String queue) {
		this.sql = sql;
		this.queue = queue;
	}

	/**
	 * Deletes the keys that the jobs hold, and returns the jobs whose keys are locked. A
	 * new job is taking those over, and may yet be rolled back.
	 */
	Set<String> deleteFreeKeys(List<String> ids) {
		sql.updateAll("delete-keys", sql.queryAll("lock-free-keys", ids, SqlSession.ID));
		return Set.copyOf(sql.queryAll("keys-of-jobs", ids, SqlSession.ID));
	}

	/** Deletes rows of the job table that hold no key, and returns how many. */
	int deleteRows(List<String> ids) {
		if (mayHaveAttachments(ids)) {
			Stream.of("delete-aliases", "delete-replaced", "delete-terms")
				.forEach((statement) -> sql.updateAll(statement, ids));
			deleteLeftovers(ids);
		}
		return sql.updateAll("delete-jobs", ids);
	}

	/**
	 * Most jobs have no rows in other tables, which one probe of their range can show.
	 */
	private boolean mayHaveAttachments(List<String> ids) {
		return !ids.isEmpty()
				&& sql.first("attachments-between", sql.parameters().queue(queue).between(ids), (row, number) -> true)
					.isPresent();
	}

	/** Deletes jobs from the history, which first locks them, and returns how many. */
	int deleteHistory(List<String> ids) {
		int deleted = sql.updateAll("delete-from-history", ids);
		sql.updateAll("delete-terms", ids);
		deleteLeftovers(ids);
		return deleted;
	}

	/** Deletes the expiries and journals of jobs that are being deleted. */
	void deleteLeftovers(List<String> ids) {
		sql.updateAll("delete-expiries", ids);
		deleteJournals(ids);
	}

	/**
	 * Deletes the jobs' entries and wake-up rows. An entry that is not yet committed
	 * comes with a wake-up row, by which {@link JobWaker} finds it later.
	 */
	void deleteJournals(List<String> ids) {
		if (!ids.isEmpty()) {
			Parameters jobs = sql.parameters().queue(queue).ids(ids);
			// These are read first, so that each entry which has lost its row is deleted.
			List<String> wakeups = sql.query("wakeups-of-jobs", jobs, SqlSession.ID);
			sql.update("delete-journals", jobs);
			Batches.of(wakeups).forEach((batch) -> sql.updateAll("delete-wakeups", batch));
		}
	}

	/** Takes jobs out of PostgreSQL's lists of claimed ids. */
	void removeFromClaims(List<String> ids) {
		if (sql.dialect() == Dialect.POSTGRESQL && !ids.isEmpty()) {
			sql.update("remove-from-claims", sql.parameters().queue(queue).ids(ids));
		}
	}

	/** Tells {@link OrderKeyScheduler} that these jobs are leaving their lines. */
	void noteDepartures(List<RowSummary> rows) {
		List<Parameters> lines = rows.stream()
			.map(RowSummary::turnKey)
			.filter(Objects::nonNull)
			.distinct()
			.map((line) -> sql.parameters()
				.with("id", JobIds.next())
				.queue(queue)
				.with("payload", new byte[0])
				.key("orderKey", line))
			.toList();
		if (!lines.isEmpty()) {
			sql.insertRows("note-departure", lines);
		}
	}

}
