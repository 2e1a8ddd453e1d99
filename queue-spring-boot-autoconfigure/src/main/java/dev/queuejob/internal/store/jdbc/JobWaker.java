package dev.queuejob.internal.store.jdbc;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import dev.queuejob.internal.store.Signal;
import dev.queuejob.internal.store.Signals;
import dev.queuejob.internal.support.JobIds;
import dev.queuejob.internal.support.Limits;

/**
 * Wakes a queue's suspended jobs, in a transaction that is open. For a job that is
 * running or locked it leaves a wake-up row, which the poll consumes once the job is
 * neither. So a wake-up waits for nothing, and lasts as surely as the write that it
 * belongs to.
 */
final class JobWaker {

	private final SqlSession sql;

	private final String queue;

	JobWaker(SqlSession sql, String queue) {
		this.sql = sql;
		this.queue = queue;
	}

	/**
	 * Locks those of the jobs that are neither running nor locked, and reads the others.
	 */
	Jobs reach(List<String> ids) {
		List<RowSummary> locked = read("lock-free-idle-jobs", ids);
		return new Jobs(locked, read("job-states", without(ids, locked)));
	}

	private List<RowSummary> read(String statement, List<String> ids) {
		return sql.queryAll(statement, ids, RowSummary::of)
			.stream()
			.filter((row) -> row.queue().equals(queue))
			.toList();
	}

	private static List<String> without(List<String> ids, List<RowSummary> rows) {
		Set<String> left = rows.stream().map(RowSummary::id).collect(Collectors.toSet());
		return ids.stream().filter((id) -> !left.contains(id)).toList();
	}

	/** Wakes jobs now or later, and tells the workers after the commit. */
	void wake(Jobs jobs, Signals signals) {
		if (resume(jobs.locked())) {
			sql.afterCommit(() -> signals.send(Signal.ready(queue)));
		}
		List<String> later = RowSummary.ids(jobs.others(), (row) -> !row.state().isFinished());
		if (!later.isEmpty()) {
			request(later, true);
			sql.afterCommit(() -> signals.send(Signal.changed(queue)));
		}
	}

	/**
	 * Makes the suspended ones among locked jobs ready, and returns whether there were
	 * any.
	 */
	private boolean resume(List<RowSummary> locked) {
		sql.updateAll("make-due", RowSummary.ids(locked, (row) -> row.suspended() && !row.due()));
		return sql.updateAll("make-ready", RowSummary.ids(locked, RowSummary::suspended)) > 0;
	}

	/** Has the next claims of locked jobs tell that they have entries. */
	void noteEntries(List<RowSummary> locked) {
		sql.updateAll("note-entries", RowSummary.ids(locked, (row) -> !row.mayHaveEntries()));
	}

	/**
	 * Leaves wake-up rows. Whoever adds entries to a job without its lock must do so,
	 * since the job may be deleted meanwhile.
	 * @param wakes {@code false} if the rows serve only that purpose
	 */
	void request(List<String> ids, boolean wakes) {
		sql.insertRows("add-wakeup",
				ids.stream()
					.map((id) -> sql.parameters()
						.with("wakeup", JobIds.next())
						.queue(queue)
						.with("id", id)
						.with("wakes", wakes))
					.toList());
	}

	/**
	 * Deals with a batch of wake-up rows, and returns whether any has gone. It deletes
	 * the entries of jobs that no longer exist.
	 */
	boolean consumeRequests() {
		List<Request> requests = sql.query("find-wakeups", sql.parameters().queue(queue).with("max", Limits.MAX_BATCH),
				(row, number) -> new Request(row.getString("id"), row.getString("job_id"), row.getBoolean("wakes")));
		List<String> ids = requests.stream().map(Request::jobId).distinct().toList();
		Jobs jobs = reach(ids);
		Set<String> woken = requests.stream().filter(Request::wakes).map(Request::jobId).collect(Collectors.toSet());
		noteEntries(jobs.locked());
		resume(jobs.locked().stream().filter((row) -> woken.contains(row.id())).toList());

		List<String> missing = without(without(ids, jobs.locked()), jobs.others());
		Set<String> done = new HashSet<>(sql.queryAll("lock-free-history", missing, SqlSession.ID));
		jobs.locked().forEach((row) -> done.add(row.id()));
		Set<String> succeeded = Set.copyOf(sql.queryAll("read-history-claims", missing, SqlSession.ID));
		List<String> deleted = missing.stream().filter((id) -> !succeeded.contains(id)).toList();
		new JobEraser(sql, queue).deleteJournals(deleted);
		sql.updateAll("delete-wakeups",
				requests.stream().filter((each) -> done.contains(each.jobId())).map(Request::id).toList());
		return !done.isEmpty() || !deleted.isEmpty();
	}

	/**
	 * Rows of the job table.
	 *
	 * @param locked those that this transaction has locked
	 * @param others those that it has only read
	 */
	record Jobs(List<RowSummary> locked, List<RowSummary> others) {

		Optional<RowSummary> first() {
			return Stream.concat(locked.stream(), others.stream()).findFirst();
		}

	}

	private record Request(String id, String jobId, boolean wakes) {
	}

}
