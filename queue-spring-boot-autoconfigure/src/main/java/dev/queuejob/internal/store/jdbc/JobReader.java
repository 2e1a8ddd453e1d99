package dev.queuejob.internal.store.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

import dev.queuejob.JobInfo;
import dev.queuejob.JobState;
import dev.queuejob.internal.store.Batches;
import dev.queuejob.internal.store.JobHeaders;
import dev.queuejob.internal.store.JobPage;
import dev.queuejob.internal.store.JobStore;
import dev.queuejob.internal.store.StoredJson;
import dev.queuejob.internal.support.Micros;

/**
 * Reads jobs, by their ids or as a page. A first read gives every job, with its payload
 * and errors if they are small. The large ones follow a few megabytes at a time, because
 * a driver holds a whole result in memory. A single job is read whole.
 */
final class JobReader {

	private final SqlSession sql;

	private final String queue;

	private final int payloadBytes;

	/**
	 * Creates a reader of one queue.
	 * @param payloadBytes how much of each payload is needed
	 */
	JobReader(SqlSession sql, String queue, int payloadBytes) {
		this.sql = sql;
		this.queue = queue;
		this.payloadBytes = payloadBytes;
	}

	Optional<Job> find(String id) {
		return sql.first("read-job", sql.parameters().with("id", id), (row, number) -> job(row, 0))
			.or(() -> query("read-history", sql.parameters().ids(List.of(id)), JobStore.WHOLE_PAYLOAD).stream()
				.findFirst())
			.filter((job) -> job.info().queue().equals(queue));
	}

	List<JobInfo> list(JobState state, int offset, int limit) {
		String statement = switch (state) {
			case SCHEDULED -> "list-scheduled";
			case READY -> "list-ready";
			case RUNNING -> "list-running";
			case SUCCEEDED -> "list-history";
			case DEAD, CANCELLED -> "list-finished";
		};
		Parameters place = sql.parameters()
			.queue(queue)
			.with("state", RowState.of(state).stored())
			.with("offset", offset)
			.with("max", limit)
			.with("scan", (long) offset + limit);
		JobPage page = new JobPage();
		for (List<Job> batch : completable(query(statement, place, shareOf(limit)))) {
			complete(batch).stream().map(Job::info).filter((job) -> job.state() == state).forEach(page::add);
		}
		return page.toList();
	}

	/**
	 * Returns the jobs in batches, each of which is small enough to {@link #complete}.
	 */
	List<List<Job>> inBatches(List<String> ids) {
		return completable(read(ids, shareOf(ids.size())));
	}

	private static int shareOf(int jobs) {
		return Batches.MAX_BYTES / 2 / Math.max(1, jobs);
	}

	private static List<List<Job>> completable(List<Job> jobs) {
		return Batches.of(jobs, Job::bytesToRead, Batches.MAX_BYTES);
	}

	/** Adds the large payloads and errors, and leaves out jobs that have since gone. */
	List<Job> complete(List<Job> batch) {
		Map<String, Job> whole = byId(batch.stream().filter((job) -> job.bytesToRead() > 0).map(Job::id).toList(),
				JobStore.WHOLE_PAYLOAD);
		return batch.stream().filter((job) -> job.bytesToRead() == 0 || whole.containsKey(job.id())).map((job) -> {
			if (job.bytesToRead() == 0) {
				return job;
			}
			JobInfo content = Objects.requireNonNull(whole.get(job.id())).info();
			return new Job(JobPage.withContent(job.info(), content.errors(), content.payload()), job.headers(), 0);
		}).toList();
	}

	/**
	 * Returns the jobs that exist, in the order of their ids in the list.
	 * @param share the most bytes to read of each payload, and of each job's errors
	 */
	List<Job> read(List<String> ids, int share) {
		return ids.stream().map(byId(ids, share)::get).filter(Objects::nonNull).toList();
	}

	/** The history comes second, since a job may be moving there. */
	private Map<String, Job> byId(List<String> ids, int share) {
		Map<String, Job> jobs = new HashMap<>();
		for (String statement : List.of("read-jobs", "read-history")) {
			for (List<String> batch : Batches.of(ids.stream().filter((id) -> !jobs.containsKey(id)).toList())) {
				query(statement, sql.parameters().ids(batch), share).forEach((job) -> jobs.put(job.id(), job));
			}
		}
		jobs.values().removeIf((job) -> !job.info().queue().equals(queue));
		return jobs;
	}

	private List<Job> query(String statement, Parameters which, int share) {
		return sql.query(statement, which.with("payloadBytes", Math.min(payloadBytes, share)).with("errorBytes", share),
				(row, number) -> {
					int payload = Math.min(payloadBytes, row.getInt(20));
					int errors = row.getInt(21);
					return job(row, (payload > share || errors > share) ? payload + errors : 0);
				});
	}

	/** Reads the SQL's {@code job_columns}. Names would cost a tenth of a call. */
	private static Job job(ResultSet row, int bytesToRead) throws SQLException {
		RowState state = RowState.of(row.getString(3), row.getObject(4) != null);
		long dueAt = row.getLong(7);
		boolean due = dueAt <= row.getLong(17);
		JobInfo job = new JobInfo(row.getString(1), row.getString(2), state.visible(due),
				row.getInt(12) + ((state == RowState.RUNNING) ? 1 : 0), row.getInt(6), Micros.instant(row.getLong(8)),
				Micros.instant(dueAt), Rows.instant(row, 9), Rows.instant(row, 10), Rows.text(row.getBytes(14)),
				Rows.text(row.getBytes(15)), StoredJson.progress(row.getString(13)),
				StoredJson.errors(row.getString(19)), Objects.requireNonNullElse(Rows.text(row.getBytes(18)), ""));
		boolean awaitsTurn = state == RowState.BLOCKED || (state == RowState.ARRIVED && due);
		Map<String, String> headers = StoredJson.headers(row.getString(16));
		return new Job(
				JobHeaders.describe(job, headers, Rows.instant(row, 11),
						awaitsTurn ? JobInfo.Reason.AWAITING_TURN : Rows.reason(row.getString(5))),
				headers, bytesToRead);
	}

	/**
	 * A job that has been read.
	 *
	 * @param info its description
	 * @param headers all of its stored headers
	 * @param bytesToRead the size of its payload and errors if they have to be read again
	 */
	record Job(JobInfo info, Map<String, String> headers, int bytesToRead) {

		String id() {
			return info.id();
		}

	}

}
