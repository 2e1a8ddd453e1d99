package dev.queuejob.internal.store.jdbc;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;

import dev.queuejob.JobRequest;
import dev.queuejob.internal.store.Batches;
import dev.queuejob.internal.store.Due;
import dev.queuejob.internal.store.IndexOrder;
import dev.queuejob.internal.store.JobHeaders;
import dev.queuejob.internal.store.NewJob;
import dev.queuejob.internal.store.StoredJson;
import dev.queuejob.internal.store.TenantKeys;
import dev.queuejob.internal.support.Micros;
import org.jspecify.annotations.Nullable;

/** Writes the rows of new jobs and their index entries, in as few calls as it can. */
public final class JobWriter {

	/**
	 * One statement needs no transaction around it, which saves three round trips. With
	 * more rows than this, parsing it costs MariaDB more than a batch.
	 */
	private static final int ROWS_IN_ONE_STATEMENT = 50;

	private final SqlSession sql;

	public JobWriter(SqlSession sql) {
		this.sql = sql;
	}

	/**
	 * Stores all of the jobs or none, in the session's transaction if it has one. It
	 * wakes no worker, and takes no key: a job that has one already holds it.
	 */
	public void insert(List<NewJob> jobs) {
		List<List<NewJob>> batches = Batches.of(jobs, (job) -> job.payload().length, Batches.MAX_BYTES);
		boolean oneStatement = jobs.size() == 1 || (batches.size() == 1 && sql.dialect() == Dialect.POSTGRESQL)
				|| (!jobs.isEmpty() && areFew(jobs));
		if (oneStatement && jobs.stream().allMatch((job) -> job.expiry() == null && termsOf(job).isEmpty())) {
			insertBatch(jobs);
		}
		else if (!jobs.isEmpty()) {
			sql.atomically(() -> {
				for (List<NewJob> batch : batches) {
					insertBatch(batch);
					index(batch);
				}
				return true;
			});
		}
	}

	/**
	 * Stores a job with its key and its index entries in one statement, where the
	 * database has such a statement and the job needs it.
	 * @return {@code false} if nothing is written, also because another job has the key
	 */
	boolean insertAtOnce(NewJob job) {
		if (sql.dialect() != Dialect.POSTGRESQL) {
			return false;
		}
		List<Long> terms = termsOf(job);
		return (job.key() != null || job.expiry() != null || !terms.isEmpty())
				&& sql.first("insert-indexed-job", row(job).terms(terms), SqlSession.ID).isPresent();
	}

	/** Adds the terms and the expiry of at most 1,000 jobs, whose rows are written. */
	void index(List<NewJob> jobs) {
		insertTerms(jobs);
		sql.updateAll("insert-expiries", jobs.stream().filter((job) -> job.expiry() != null).map(NewJob::id).toList());
	}

	private void insertTerms(List<NewJob> jobs) {
		List<Term> terms = jobs.stream()
			.flatMap((job) -> termsOf(job).stream().map((term) -> new Term(job.queue(), job.id(), term)))
			.toList();
		if (sql.dialect() == Dialect.POSTGRESQL && !terms.isEmpty()) {
			String queue = terms.get(0).queue();
			sql.update("insert-terms",
					sql.parameters()
						.queue(queue)
						.with("queues", column(terms, Term::queue, queue, String[]::new))
						.ids(terms.stream().map(Term::jobId).toList())
						.terms(terms.stream().map(Term::value).toList()));
			return;
		}
		for (List<Term> batch : Batches.of(terms)) {
			insertRows("insert-term", batch.size() <= ROWS_IN_ONE_STATEMENT, batch.stream()
				.map((term) -> sql.parameters().queue(term.queue()).with("id", term.jobId()).with("term", term.value()))
				.toList());
		}
	}

	private static List<Long> termsOf(NewJob job) {
		return JobHeaders.indexTerms(job.headers());
	}

	private void insertBatch(List<NewJob> jobs) {
		boolean plain = arePlain(jobs);
		boolean plainRows = plain && jobs.get(0).watcher() == null;
		String oneRow = plainRows ? "insert-plain-job" : statementWithOptions(jobs);
		Function<NewJob, Parameters> toRow = plainRows ? this::plainRow : this::row;
		if (jobs.size() == 1) {
			sql.update(oneRow, toRow.apply(jobs.get(0)));
		}
		else if (sql.dialect() != Dialect.POSTGRESQL) {
			insertRows(oneRow, areFew(jobs), jobs.stream().map(toRow).toList());
		}
		else if (plain) {
			sql.update("insert-plain-jobs", plainColumns(jobs).with("headers", StoredJson.write(jobs.get(0).headers()))
				.with("watchers", jobs.get(0).watcher()));
		}
		else {
			sql.update("insert-jobs", columns(IndexOrder.of(jobs)));
		}
	}

	/**
	 * Returns whether jobs have no options and no tenant, and share their queue, headers
	 * and watcher.
	 */
	private static boolean arePlain(List<NewJob> jobs) {
		NewJob first = jobs.get(0);
		for (NewJob job : jobs) {
			if (job.hasOptions() || !job.queue().equals(first.queue()) || !job.headers().equals(first.headers())
					|| !Objects.equals(job.watcher(), first.watcher())) {
				return false;
			}
		}
		return !first.headers().containsKey(JobRequest.TENANT);
	}

	private static String statementWithOptions(List<NewJob> jobs) {
		boolean needsAll = jobs.stream()
			.anyMatch((job) -> job.expiry() != null || job.watcher() != null
					|| job.headers().containsKey(JobRequest.TENANT));
		return needsAll ? "insert-job" : "insert-job-with-options";
	}

	private Parameters plainRow(NewJob job) {
		return sql.parameters()
			.with("id", job.id())
			.queue(job.queue())
			.with("payload", job.payload())
			.with("headers", StoredJson.write(job.headers()));
	}

	private Parameters plainColumns(List<NewJob> jobs) {
		return sql.parameters()
			.queue(jobs.get(0).queue())
			.with("ids", jobs.stream().map(NewJob::id).toArray(String[]::new))
			.with("payloads", jobs.stream().map(NewJob::payload).toArray(byte[][]::new));
	}

	private static boolean areFew(List<NewJob> jobs) {
		return jobs.size() <= ROWS_IN_ONE_STATEMENT
				&& jobs.stream().mapToLong((job) -> job.payload().length).sum() <= Batches.MAX_BYTES;
	}

	private void insertRows(String statement, boolean few, List<Parameters> rows) {
		if (few || sql.sendsBatchesRowByRow()) {
			sql.insertRows(statement, rows);
		}
		else {
			sql.batch(statement, rows);
		}
	}

	private Parameters columns(List<NewJob> jobs) {
		String queue = jobs.get(0).queue();
		Map<String, String> headers = jobs.get(0).headers();
		boolean sameHeaders = jobs.stream().allMatch((job) -> job.headers().equals(headers));
		String sharedWatcher = jobs.stream().allMatch((job) -> job.watcher() != null) ? jobs.get(0).watcher() : null;
		return plainColumns(jobs).with("queues", column(jobs, NewJob::queue, queue, String[]::new))
			.with("states", column(jobs, JobWriter::state, RowState.READY.stored(), String[]::new))
			.with("tenants", column(jobs, (job) -> TenantKeys.ifAny(job.headers()), null, String[]::new))
			.with("priorities", column(jobs, NewJob::priority, 0, Integer[]::new))
			.with("delays", column(jobs, (job) -> delay(job.due()), 0L, Long[]::new))
			.with("times", column(jobs, (job) -> time(job.due()), null, Long[]::new))
			.with("expiryDelays", column(jobs, (job) -> delay(job.expiry()), null, Long[]::new))
			.with("expiryTimes", column(jobs, (job) -> time(job.expiry()), null, Long[]::new))
			.with("sharedHeaders", sameHeaders ? StoredJson.write(headers) : null)
			.with("headers",
					sameHeaders ? new String[0]
							: jobs.stream().map((job) -> StoredJson.write(job.headers())).toArray(String[]::new))
			.with("sharedWatchers", sharedWatcher)
			.with("watchers", column(jobs, NewJob::watcher, sharedWatcher, String[]::new))
			.with("keys", column(jobs, (job) -> Parameters.bytes(keyOf(job)), null, byte[][]::new))
			.with("orderKeys", column(jobs, (job) -> Parameters.bytes(job.turnKey()), null, byte[][]::new));
	}

	/**
	 * Returns a value for each row, or none if all have the one that the statement
	 * assumes.
	 */
	private static <R, T> @Nullable T[] column(List<R> rows, Function<R, @Nullable T> valueOf, @Nullable T assumed,
			IntFunction<T[]> array) {
		return rows.stream().allMatch((row) -> Objects.equals(valueOf.apply(row), assumed)) ? array.apply(0)
				: rows.stream().map(valueOf).toArray(array);
	}

	Parameters row(NewJob job) {
		return plainRow(job).with("state", state(job))
			.with("priority", job.priority())
			.with("tenant", TenantKeys.ifAny(job.headers()))
			.with("delay", delay(job.due()))
			.with("time", time(job.due()))
			.with("expiryDelay", delay(job.expiry()))
			.with("expiryTime", time(job.expiry()))
			.with("watchers", job.watcher())
			.key("key", keyOf(job))
			.key("orderKey", job.turnKey());
	}

	private static @Nullable String keyOf(NewJob job) {
		return (job.key() != null) ? job.key().value() : null;
	}

	private static @Nullable Long delay(@Nullable Due due) {
		return (due != null) ? Micros.of(due.delay()) : null;
	}

	private static @Nullable Long time(@Nullable Due due) {
		return (due != null && due.time() != null) ? Micros.of(due.time()) : null;
	}

	private static String state(NewJob job) {
		if (job.turnKey() != null) {
			return RowState.ARRIVED.stored();
		}
		return job.due().isNow() ? ReadyStates.of(job.priority(), TenantKeys.of(job.headers()))
				: RowState.SCHEDULED.stored();
	}

	private record Term(String queue, String jobId, long value) {
	}

}
