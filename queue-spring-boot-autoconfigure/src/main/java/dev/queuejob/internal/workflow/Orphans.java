package dev.queuejob.internal.workflow;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;

import dev.queuejob.JobState;
import dev.queuejob.internal.store.Batches;
import dev.queuejob.internal.store.JobAction;
import dev.queuejob.internal.store.JobFilter;
import dev.queuejob.internal.store.JobStore;
import dev.queuejob.internal.store.QueueSelection;
import dev.queuejob.internal.support.Limits;

/**
 * The children, in one queue, of a parent that has been cancelled or deleted.
 *
 * @param store their store
 * @param queue their queue
 * @param parentId the parent's id
 */
record Orphans(JobStore store, String queue, String parentId) {

	private static final Set<JobState> WAITING = Set.of(JobState.SCHEDULED, JobState.READY);

	/**
	 * Cancels those that are waiting.
	 * @param bounds for each group, a number above the indexes of its children
	 */
	void cancel(Map<Group, Integer> bounds) {
		List<String> ids = new ArrayList<>();
		bounds.forEach((group, bound) -> {
			IntFunction<String> childIds = group.childIds();
			for (int index = 0; index < bound; index++) {
				ids.add(childIds.apply(index));
				if (ids.size() == Limits.MAX_BATCH) {
					cancel(ids);
					ids.clear();
				}
			}
		});
		cancel(ids);
	}

	/**
	 * A child that has replaced a job has that job's id. A job into which a child has
	 * only merged, or which has replaced a child, is not the parent's.
	 */
	void cancel(List<String> ids) {
		if (ids.isEmpty()) {
			return;
		}
		List<String> all = new ArrayList<>(ids);
		Batches.of(ids)
			.forEach((batch) -> all.addAll(store.abilities().aliases().orElseThrow().resolveAliases(queue, batch)));
		new QueueSelection(store, queue,
				JobFilter.ALL.withIds(all).inStates(WAITING).and((job) -> parentId.equals(job.parentId())))
			.apply(JobAction.CANCEL);
	}

}
