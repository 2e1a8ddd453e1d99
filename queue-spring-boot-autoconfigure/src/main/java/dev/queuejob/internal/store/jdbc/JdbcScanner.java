package dev.queuejob.internal.store.jdbc;

import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;

import dev.queuejob.JobState;
import dev.queuejob.internal.store.DeadLetterBatches;
import dev.queuejob.internal.store.JobAction;
import dev.queuejob.internal.store.JobFilter;
import dev.queuejob.internal.store.JobScanner;
import dev.queuejob.internal.store.JobStore;
import dev.queuejob.internal.store.ScanPage;
import dev.queuejob.internal.store.Signal;
import dev.queuejob.internal.store.Signals;
import dev.queuejob.internal.support.JobIds;
import dev.queuejob.internal.support.Micros;
import org.jspecify.annotations.Nullable;

/** Reads the job table and the history by a filter, and changes their jobs by id. */
final class JdbcScanner implements JobScanner, DeadLetterBatches {

	private final Database database;

	private final Signals signals;

	private final OrderKeyScheduler orderKeys;

	/** Leaves the other reserved connection to the workers. */
	private final Lock reservedConnection = new ReentrantLock(true);

	JdbcScanner(Database database, Signals signals, OrderKeyScheduler orderKeys) {
		this.database = database;
		this.signals = signals;
		this.orderKeys = orderKeys;
	}

	@Override
	public Set<JobState> reachableStates() {
		return Set.of(JobState.values());
	}

	/** Each name costs one probe of an index, however many jobs its queue has. */
	@Override
	public Set<String> queuesWithJobs() {
		return read((sql) -> {
			Set<String> queues = new HashSet<>();
			// A blank sorts before every name.
			for (Optional<String> next = queueAfter(sql, " "); next.isPresent(); next = queueAfter(sql, next.get())) {
				queues.add(next.get());
			}
			return queues;
		});
	}

	private static Optional<String> queueAfter(SqlSession sql, String queue) {
		return sql
			.first("next-queue", sql.parameters().queue(queue), (row, number) -> Optional.ofNullable(row.getString(1)))
			.orElseThrow();
	}

	@Override
	public Instant now(String queue) {
		return Micros.instant(read(SqlSession::now));
	}

	@Override
	public ScanPage scan(String queue, JobFilter filter, @Nullable String cursor, int limit) {
		ScanCursor after = ScanCursor.parse(cursor);
		return read((sql) -> readJobs(new JobReader(sql, queue, JobStore.WHOLE_PAYLOAD), filter,
				new ScanIds(sql, queue, filter, after, limit).next()));
	}

	/** The page ends early once its payloads and errors reach a few megabytes. */
	private static ScanPage readJobs(JobReader reader, JobFilter filter, ScanIds.Page page) {
		Map<String, String> cursors = new LinkedHashMap<>();
		page.jobs().forEach((job) -> cursors.put(job.id(), job.text()));
		List<String> ids = List.copyOf(cursors.keySet());
		String next = (page.next() != null) ? page.next().text() : null;
		List<List<JobReader.Job>> batches = filter.readsContent() ? reader.inBatches(ids)
				: List.of(reader.read(ids, 0));
		List<JobReader.Job> first = batches.isEmpty() ? List.of() : batches.get(0);
		return new ScanPage((filter.readsContent() ? reader.complete(first) : first).stream()
			.map((job) -> new ScanPage.Found(job.info(), job.headers(), Objects.requireNonNull(cursors.get(job.id()))))
			.toList(), (batches.size() > 1) ? cursors.get(first.get(first.size() - 1).id()) : next);
	}

	@Override
	public Changes change(String queue, JobAction action, Set<JobState> states, List<String> ids) {
		List<String> wellFormed = ids.stream().filter(JobIds::isWellFormed).distinct().toList();
		Changes changes = inTurn(() -> database.onOwn((sql) -> sql
			.atomically(() -> new BatchChanges(sql, signals, queue).apply(action, states, wellFormed))));
		if (!changes.changed().isEmpty()) {
			if (action == JobAction.DELETE) {
				// The order keys of erased jobs must go even if the queue has no worker.
				inTurn(() -> orderKeys.pass(queue));
			}
			signals.send(Signal.changed(queue));
		}
		return changes;
	}

	@Override
	public int changeOldest(String queue, JobAction action, Instant diedBy) {
		int changed = inTurn(() -> database.onOwn((sql) -> new DeadRows(database, queue, diedBy).change(sql, action)));
		if (changed > 0) {
			signals.send(Signal.changed(queue));
		}
		return changed;
	}

	/**
	 * A caller's transaction would show an old snapshot, and jobs out of a change's
	 * reach.
	 */
	private <T> T read(Function<SqlSession, T> work) {
		return database.hasCallerTransaction() ? inTurn(() -> database.onOwn(work)) : database.read(work);
	}

	private <T> T inTurn(Supplier<T> work) {
		reservedConnection.lock();
		try {
			return work.get();
		}
		finally {
			reservedConnection.unlock();
		}
	}

}
