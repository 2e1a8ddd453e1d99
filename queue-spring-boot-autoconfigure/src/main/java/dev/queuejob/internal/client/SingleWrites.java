package dev.queuejob.internal.client;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;

import dev.queuejob.internal.pool.Borrower;
import dev.queuejob.internal.store.GroupedWrites;
import dev.queuejob.internal.store.JobStore;
import dev.queuejob.internal.store.NewJob;
import org.jspecify.annotations.Nullable;

import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ConcurrentReferenceHashMap;

/** Stores single jobs outside transactions. Concurrent callers share a write. */
final class SingleWrites {

	private static final Duration SLOW_WRITE = Duration.ofSeconds(1);

	private final JobStore store;

	private final Map<String, GroupedWrites<NewJob>> withoutKeys = new ConcurrentReferenceHashMap<>();

	private final Map<String, GroupedWrites<Keyed>> withKeys = new ConcurrentReferenceHashMap<>();

	SingleWrites(JobStore store) {
		this.store = store;
	}

	/** Returns the id that stands for the job. */
	String write(NewJob job) {
		String id = null;
		if (job.key() == null && canJoinGroup()) {
			id = writeWithoutKey(job);
		}
		else if (store.abilities().keyedBatches().isPresent() && canJoinGroup()) {
			id = writeUnlessLocked(job);
		}
		return (id != null) ? id : store.enqueue(List.of(job)).get(0);
	}

	/**
	 * A caller that holds a connection must not wait for a group that needs one. And a
	 * group that fails is written again, which is safe only if the store knows jobs by
	 * their ids.
	 */
	private boolean canJoinGroup() {
		return store.abilities().directory().isPresent()
				&& TransactionSynchronizationManager.getResourceMap().isEmpty();
	}

	/**
	 * A database takes any queues in one write. Elsewhere queues may be on different
	 * servers, and one that is away must not hold up the others.
	 */
	private String writeWithoutKey(NewJob job) {
		withoutKeys
			.computeIfAbsent(store.abilities().transactions().isPresent() ? "" : job.queue(),
					(queue) -> new GroupedWrites<>(store.backend(),
							(jobs) -> Borrower.uncounted(() -> store.enqueue(jobs)), (each) -> each.payload().length,
							SLOW_WRITE))
			.write(job);
		return job.id();
	}

	/** A job that has to wait for another transaction does so outside the group. */
	private @Nullable String writeUnlessLocked(NewJob job) {
		Keyed request = new Keyed(job, new AtomicReference<>());
		withKeys
			.computeIfAbsent(job.queue(),
					(queue) -> new GroupedWrites<>(store.backend(),
							(group) -> Borrower.uncounted(() -> writeGroup(group)),
							(each) -> each.job().payload().length, SLOW_WRITE))
			.write(request);
		return request.id().get();
	}

	private void writeGroup(List<Keyed> group) {
		Map<String, String> ids = store.abilities()
			.keyedBatches()
			.orElseThrow()
			.enqueueWithoutWaiting(group.stream().map(Keyed::job).toList());
		group.forEach((each) -> each.id().set(ids.get(each.job().id())));
	}

	/** A job with a key, and the id that stands for it once it is stored. */
	private record Keyed(NewJob job, AtomicReference<@Nullable String> id) {

	}

}
