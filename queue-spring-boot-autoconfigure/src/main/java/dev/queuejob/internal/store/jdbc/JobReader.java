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
import dev.queuejob.internal.store.JobPage;
import dev.queuejob.internal.store.JobStore;
import dev.queuejob.internal.store.StoredJson;

/**
 * Reads jobs by their ids. A first read gives every job, with its payload and errors if
 * they are small. The large ones follow a few megabytes at a time, because a driver holds
 * a whole result in memory.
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
			.or(() -> query("read-history", List.of(id), JobStore.WHOLE_PAYLOAD).stream().findFirst())
			.filter((job) -> job.info().queue().equals(queue));
	}

	/** Leaves out a job that leaves the state between the two statements. */
	List<JobInfo> list(JobState state, int offset, int limit) {
		String statement = switch (state) {
			case SCHEDULED -> "list-scheduled";
			case READY -> "list-ready";
			case RUNNING -> "list-running";
			case SUCCEEDED -> "list-history";
			case DEAD, CANCELLED -> "list-finished";
		};
		List<String> ids = sql.query(statement,
				sql.parameters()
					.queue(queue)
					.with("state", RowState.of(state).stored())
					.with("offset", offset)
					.with("max", limit)
					.with("scan", (long) offset + limit),
				SqlSession.ID);
		JobPage page = new JobPage();
		for (List<Job> batch : inBatches(ids)) {
			complete(batch).stream().map(Job::info).filter((job) -> job.state() == state).forEach(page::add);
		}
		return page.toList();
	}

	/**
	 * Returns the jobs in batches, each of which is small enough to {@link #complete}.
	 */
	List<List<Job>> inBatches(List<String> ids) {
		return Batches.of(read(ids, Batches.MAX_BYTES / 2 / Math.max(1, ids.size())), Job::bytesToRead,
				Batches.MAX_BYTES);
	}

	/** Adds the large payloads and errors, and leaves out jobs that have since gone. */
	List<Job> complete(List<Job> batch) {
		Map<String, Job> whole = byId(batch.stream().filter((job) -> job.bytesToRead() > 0).map(Job::id).toList(),
				JobStore.WHOLE_PAYLOAD);
		return batch.stream().filter((job) -> job.bytesToRead() == 0 || whole.containsKey(job.id())).map((job) -> {
			JobInfo content = whole.getOrDefault(job.id(), job).info();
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
				query(statement, batch, share).forEach((job) -> jobs.put(job.id(), job));
			}
		}
		jobs.values().removeIf((job) -> !job.info().queue().equals(queue));
		return jobs;
	}

	private List<Job> query(String statement, List<String> ids, int share) {
		return sql.query(statement,
				sql.parameters().ids(ids).with("payloadBytes", Math.min(payloadBytes, share)).with("errorBytes", share),
				(row, number) -> {
					int payload = Math.min(payloadBytes, row.getInt("payload_bytes"));
					int errors = row.getInt("error_bytes");
					return job(row, (payload > share || errors > share) ? payload + errors : 0);
				});
	}

	private static Job job(ResultSet row, int bytesToRead) throws SQLException {
		Map<String, String> headers = StoredJson.headers(row.getString("headers"));
		return new Job(Rows.jobInfo(row, headers), headers, bytesToRead);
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
