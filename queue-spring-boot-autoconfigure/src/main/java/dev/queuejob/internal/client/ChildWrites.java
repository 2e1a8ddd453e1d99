package dev.queuejob.internal.client;

import java.time.Duration;
import java.util.List;
import java.util.Map;

import dev.queuejob.internal.pool.Borrower;
import dev.queuejob.internal.store.Batches;
import dev.queuejob.internal.store.GroupedWrites;
import dev.queuejob.internal.store.JobStore;
import dev.queuejob.internal.store.NewJob;
import dev.queuejob.internal.support.Loop;

import org.springframework.dao.CannotAcquireLockException;
import org.springframework.util.ConcurrentReferenceHashMap;

/**
 * Stores the children of one store's workflows, at once and idempotently by their ids.
 */
final class ChildWrites {

	private static final Duration SLOW_WRITE = Duration.ofSeconds(1);

	/** A call with more jobs gains nothing from sharing a write. */
	private static final int MOST_GROUPED = 100;

	/** Each key takes statements of its own, and stays locked until the write commits. */
	private static final int KEYS_PER_WRITE = 50;

	private static final Duration LOCK_PATIENCE = Duration.ofSeconds(2);

	private final JobStore store;

	private final Map<String, GroupedWrites<List<NewJob>>> groups = new ConcurrentReferenceHashMap<>();

	ChildWrites(JobStore store) {
		this.store = store;
	}

	/**
	 * Stores jobs of one queue.
	 * @throws CannotAcquireLockException if a transaction keeps a key locked. The jobs
	 * before that one may be stored.
	 */
	void write(List<NewJob> jobs) {
		if (jobs.stream().anyMatch((job) -> job.key() != null)) {
			Batches.of(jobs, (job) -> (job.key() != null) ? 1 : 0, KEYS_PER_WRITE).forEach(this::writeWhenUnlocked);
		}
		else if (jobs.size() > MOST_GROUPED) {
			Batches.of(jobs).forEach(this::writeNow);
		}
		else {
			groups.computeIfAbsent(jobs.get(0).queue(), (queue) -> newGroup()).write(jobs);
		}
	}

	private GroupedWrites<List<NewJob>> newGroup() {
		return new GroupedWrites<>(store.backend(), (calls) -> writeNow(calls.stream().flatMap(List::stream).toList()),
				(jobs) -> (int) Batches.heapSize(jobs), SLOW_WRITE);
	}

	private void writeWhenUnlocked(List<NewJob> jobs) {
		if (!Loop.waitUntil(() -> writeUnlessLocked(jobs), LOCK_PATIENCE)) {
			writeNow(jobs);
		}
	}

	private boolean writeUnlessLocked(List<NewJob> jobs) {
		try {
			writeNow(jobs);
			return true;
		}
		catch (CannotAcquireLockException ex) {
			return false;
		}
	}

	private void writeNow(List<NewJob> jobs) {
		Borrower.uncounted(() -> store.abilities().aliases().orElseThrow().enqueueDeferred(jobs));
	}

}
