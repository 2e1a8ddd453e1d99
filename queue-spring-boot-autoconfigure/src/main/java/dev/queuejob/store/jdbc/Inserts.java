package dev.queuejob.store.jdbc;

import java.util.List;
import java.util.Optional;

import dev.queuejob.store.Batches;
import dev.queuejob.store.NewJob;
import dev.queuejob.store.StoredJson;
import dev.queuejob.support.Micros;

/** Writes new jobs, and settles who holds their keys. */
final class Inserts {

	private final SqlSession sql;

	private final JobLock lock;

	Inserts(Database database, SqlSession sql) {
		this.lock = new JobLock(database, sql);
		this.sql = sql;
	}

	/** Stores all of the jobs or none, and returns the id that stands for each. */
	List<String> insert(List<NewJob> jobs) {
		if (jobs.stream().anyMatch((job) -> job.key() != null)) {
			return sql.atomically(() -> jobs.stream().map(this::insertOne).toList());
		}
		List<List<NewJob>> batches = Batches.of(jobs, (job) -> job.payload().length, Batches.MAX_BYTES);
		if (jobs.size() == 1) {
			insertOne(jobs.get(0));
		}
		else if (batches.size() == 1 && sql.dialect() == Dialect.POSTGRESQL) {
			insertMany(jobs);
		}
		else {
			sql.atomically(() -> {
				batches.forEach(this::insertMany);
				return true;
			});
		}
		return jobs.stream().map(NewJob::id).toList();
	}

	private String insertOne(NewJob job) {
		NewJob.Key key = job.key();
		String id = (key != null) ? resolve(job, key) : job.id();
		if (id.equals(job.id())) {
			sql.update("insert-job", row(job));
		}
		return id;
	}

	/**
	 * Returns the id of the job that the key now stands for. A waiting holder stays
	 * locked until the commit, so it cannot start before the data that the caller wrote
	 * for it is visible.
	 */
	private String resolve(NewJob job, NewJob.Key key) {
		String holder = lockKey(row(job));
		if (holder.equals(job.id())) {
			return holder;
		}
		RowState state = lock.take(job.queue(), holder).orElse(RowState.SUCCEEDED);
		if (state.isFinished() || (key.replaces() && state == RowState.RUNNING)) {
			sql.update("take-key", row(job));
			return job.id();
		}
		if (key.replaces()) {
			sql.update("replace-job", row(job).with("id", holder));
		}
		return holder;
	}

	private String lockKey(Parameters job) {
		Optional<String> holder = Optional.empty();
		// The clean-up may delete the key between the two statements.
		while (holder.isEmpty()) {
			sql.insertUnlessPresent("offer-key", job);
			holder = sql.first("lock-key", job, SqlSession.ID);
		}
		return holder.get();
	}

	private void insertMany(List<NewJob> jobs) {
		if (sql.dialect() != Dialect.POSTGRESQL) {
			sql.batch("insert-job", jobs.stream().map(this::row).toList());
			return;
		}
		sql.update("insert-jobs", sql.parameters()
			.with("ids", jobs.stream().map(NewJob::id).toArray(String[]::new))
			.with("queues", jobs.stream().map(NewJob::queue).toArray(String[]::new))
			.with("states", jobs.stream().map(Inserts::state).toArray(String[]::new))
			.with("priorities", jobs.stream().mapToInt(NewJob::priority).toArray())
			.with("delays", jobs.stream().mapToLong((job) -> Micros.of(job.due().delay())).toArray())
			.with("times",
					jobs.stream()
						.map((job) -> (job.due().time() != null) ? Micros.of(job.due().time()) : null)
						.toArray(Long[]::new))
			.with("payloads", jobs.stream().map(NewJob::payload).toArray(byte[][]::new))
			.with("headers", jobs.stream().map((job) -> StoredJson.write(job.headers())).toArray(String[]::new))
			.with("orderKeys", jobs.stream().map((job) -> Parameters.bytes(job.turnKey())).toArray(byte[][]::new)));
	}

	private Parameters row(NewJob job) {
		return sql.parameters()
			.with("id", job.id())
			.queue(job.queue())
			.with("state", state(job))
			.with("priority", job.priority())
			.due(job.due())
			.with("payload", job.payload())
			.with("headers", StoredJson.write(job.headers()))
			.key("key", (job.key() != null) ? job.key().value() : null)
			.key("orderKey", job.turnKey());
	}

	private static String state(NewJob job) {
		if (job.turnKey() != null) {
			return RowState.ARRIVED.stored();
		}
		return (job.due().isNow() ? RowState.READY : RowState.SCHEDULED).stored();
	}

}
