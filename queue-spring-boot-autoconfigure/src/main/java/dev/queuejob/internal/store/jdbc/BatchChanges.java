package dev.queuejob.internal.store.jdbc;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

import dev.queuejob.JobInfo;
import dev.queuejob.JobState;
import dev.queuejob.internal.store.JobAction;
import dev.queuejob.internal.store.JobScanner;
import dev.queuejob.internal.store.Signals;
import dev.queuejob.internal.support.Limits;

/**
 * Changes up to 1,000 jobs of a queue, in a transaction that is open. It passes over the
 * rows that others have locked.
 */
final class BatchChanges {

	private final SqlSession sql;

	private final String queue;

	private final EndWriter ends;

	BatchChanges(SqlSession sql, Signals signals, String queue) {
		this.ends = new EndWriter(sql, signals);
		this.sql = sql;
		this.queue = queue;
	}

	/** Does what {@link JobScanner#change} does, for ids that are well formed. */
	JobScanner.Changes apply(JobAction action, Set<JobState> states, List<String> ids) {
		Predicate<RowSummary> fits = (row) -> {
			JobState state = row.state().visible(row.due());
			return row.queue().equals(queue) && states.contains(state) && action.states().contains(state)
					&& !(action == JobAction.RUN_NOW && row.due());
		};
		List<RowSummary> free = sql.queryAll("lock-free-jobs", ids, RowSummary::of);
		List<String> locked = new ArrayList<>(RowSummary.ids(lockedByOthers(ids, free), fits));
		List<RowSummary> rows = free.stream().filter(fits).toList();
		if (action == JobAction.DELETE) {
			locked.addAll(new JobEraser(sql, queue).deleteFreeKeys(RowSummary.ids(rows, RowSummary::keyed)));
			Set<String> spared = Set.copyOf(locked);
			rows = rows.stream().filter((row) -> !spared.contains(row.id())).toList();
		}
		write(action, rows);
		Set<String> changed = rows.stream().map(RowSummary::id).collect(Collectors.toCollection(LinkedHashSet::new));
		if (action == JobAction.DELETE) {
			changed.addAll(states.contains(JobState.SUCCEEDED) ? deleteHistory(without(ids, locked)) : List.of());
			new JobEraser(sql, queue).removeFromClaims(List.copyOf(changed));
		}
		return new JobScanner.Changes(List.copyOf(changed), locked);
	}

	/** Changes rows that the transaction has locked, and whose states allow it. */
	void write(JobAction action, List<RowSummary> rows) {
		List<String> ids = rows.stream().map(RowSummary::id).toList();
		if (ids.isEmpty()) {
			return;
		}
		switch (action) {
			case RETRY -> {
				sql.updateAll("revive", ids);
				sql.updateAll("insert-expiries", RowSummary.ids(rows, RowSummary::expires));
			}
			case CANCEL -> {
				cancel(rows.stream().filter((row) -> row.state().isWaiting()).toList(), JobInfo.Reason.REQUESTED);
				sql.updateAll("request-stop", RowSummary.ids(rows, (row) -> row.state() == RowState.RUNNING));
			}
			case RUN_NOW -> sql.updateAll("make-due", ids);
			case DELETE -> {
				JobEraser eraser = new JobEraser(sql, queue);
				eraser.noteDepartures(rows);
				ends.report(RowSummary.ids(rows, RowSummary::watched), null);
				eraser.deleteRows(ids);
			}
		}
	}

	/**
	 * Cancels a batch of the waiting jobs that have expired. It also drops the expiry
	 * entries of jobs that have ended otherwise, as by a cancellation.
	 */
	Expiry expire() {
		List<String> ids = sql.query("find-expired", sql.parameters().queue(queue).with("max", Limits.MAX_BATCH),
				SqlSession.ID);
		List<RowSummary> free = sql.queryAll("lock-free-jobs", ids, RowSummary::of);
		List<RowSummary> expired = free.stream().filter(RowSummary::expired).toList();
		cancel(expired, JobInfo.Reason.EXPIRED);
		List<String> kept = new ArrayList<>(RowSummary.ids(free, (row) -> !row.expired() && !row.state().isFinished()));
		lockedByOthers(ids, free).forEach((row) -> kept.add(row.id()));
		return new Expiry(expired.size(), sql.updateAll("delete-expiries", without(ids, kept)));
	}

	private void cancel(List<RowSummary> rows, JobInfo.Reason reason) {
		if (!rows.isEmpty()) {
			ends.report(RowSummary.ids(rows, RowSummary::watched), JobState.CANCELLED);
			sql.update("cancel", sql.parameters().ids(rows.stream().map(RowSummary::id).toList()).reason(reason));
		}
	}

	/** It comes after the job table, since a job may be moving here. */
	private List<String> deleteHistory(List<String> ids) {
		List<String> found = sql
			.queryAll("read-history-claims", ids,
					(row, number) -> Map.entry(row.getString("id"), row.getString("queue")))
			.stream()
			.filter((job) -> job.getValue().equals(queue))
			.map(Map.Entry::getKey)
			.toList();
		new JobEraser(sql, queue).deleteHistory(found);
		return found;
	}

	private List<RowSummary> lockedByOthers(List<String> ids, List<RowSummary> free) {
		return sql.queryAll("job-states", without(ids, free.stream().map(RowSummary::id).toList()), RowSummary::of);
	}

	private static List<String> without(List<String> ids, List<String> others) {
		Set<String> left = Set.copyOf(others);
		return ids.stream().filter((id) -> !left.contains(id)).toList();
	}

	/**
	 * What one look at the expired jobs has done.
	 *
	 * @param cancelled how many jobs it cancelled
	 * @param entries how many expiry entries it dropped
	 */
	record Expiry(int cancelled, int entries) {
	}

}
