package dev.queuejob.internal.store.jdbc;

import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

import dev.queuejob.CancelResult;
import dev.queuejob.JobInfo;
import dev.queuejob.internal.store.AfterCommit;
import dev.queuejob.internal.store.JobAction;
import dev.queuejob.internal.store.Signal;
import dev.queuejob.internal.store.Signals;
import dev.queuejob.internal.support.JobIds;
import dev.queuejob.internal.support.Micros;

/**
 * What the application can do to one job of a queue, in its transaction if it has one.
 */
final class JobChanges {

	private final Database database;

	private final Signals signals;

	private final String queue;

	private final String id;

	JobChanges(Database database, Signals signals, String queue, String id) {
		this.database = database;
		this.signals = signals;
		this.queue = queue;
		this.id = id;
	}

	/** Knows nothing of the history, so a job that has moved there is not found. */
	CancelResult cancel() {
		if (updateAtOnce("cancel-if-waiting", (job) -> job.reason(JobInfo.Reason.REQUESTED))) {
			return CancelResult.CANCELLED;
		}
		return change(CancelResult.NOT_FOUND, (sql, row) -> {
			if (row.state().isFinished()) {
				return CancelResult.ALREADY_FINISHED;
			}
			if (row.state() == RowState.RUNNING && database.hasCallerTransaction()) {
				AfterCommit.run(this::cancel);
			}
			else {
				new BatchChanges(sql, signals, queue).write(JobAction.CANCEL, List.of(row));
			}
			return row.state().isWaiting() ? CancelResult.CANCELLED : CancelResult.STOP_REQUESTED;
		});
	}

	boolean reprioritize(int priority) {
		return updateIfWaiting("reprioritize-if-waiting", (job) -> job.with("priority", priority));
	}

	boolean reschedule(Instant dueAt) {
		return updateIfWaiting("reschedule-if-waiting", (job) -> job.with("time", Micros.of(dueAt)));
	}

	boolean retry() {
		return changeIf(RowState.DEAD::equals,
				(sql, row) -> new BatchChanges(sql, signals, queue).write(JobAction.RETRY, List.of(row)));
	}

	/** Some drivers' settings leave a row uncounted if it had the values already. */
	private boolean updateIfWaiting(String statement, UnaryOperator<Parameters> values) {
		return updateAtOnce(statement, values)
				|| changeIf(RowState::isWaiting, (sql, row) -> sql.update(statement, values.apply(thisJob(sql))));
	}

	/**
	 * Tries a change as a single statement, and returns whether it has changed the row. A
	 * caller's transaction needs the care of {@link JobLock} instead.
	 */
	private boolean updateAtOnce(String statement, UnaryOperator<Parameters> values) {
		boolean changed = JobIds.isWellFormed(id) && !database.hasCallerTransaction()
				&& database.write((sql) -> sql.updateAtomically(statement, values.apply(thisJob(sql)))) > 0;
		if (changed) {
			signals.send(Signal.changed(queue));
		}
		return changed;
	}

	private Parameters thisJob(SqlSession sql) {
		return sql.parameters().queue(queue).with("id", id);
	}

	private boolean changeIf(Predicate<RowState> allowed, BiConsumer<SqlSession, RowSummary> write) {
		return change(false, (sql, row) -> {
			if (allowed.test(row.state())) {
				write.accept(sql, row);
			}
			return allowed.test(row.state());
		});
	}

	/**
	 * Locks the job, lets the change decide by its state, and tells the workers
	 * afterwards.
	 */
	private <T> T change(T ifMissing, BiFunction<SqlSession, RowSummary, T> change) {
		T result = database.write((sql) -> sql.atomically(() -> new JobLock(database, sql).take(queue, id)
			.map((row) -> change.apply(sql, row))
			.orElse(ifMissing)));
		database.whenCommitted(() -> signals.send(Signal.changed(queue)));
		return result;
	}

}
