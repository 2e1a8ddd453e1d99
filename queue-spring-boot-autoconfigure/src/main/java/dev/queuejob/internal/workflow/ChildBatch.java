package dev.queuejob.internal.workflow;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;

import dev.queuejob.internal.store.JobFilter;
import dev.queuejob.internal.store.JobHeaders;
import dev.queuejob.internal.store.NewJob;
import dev.queuejob.internal.store.QueueSelection;
import dev.queuejob.internal.support.Limits;

/** Children of a group that are in one queue, and are stored together. */
final class ChildBatch {

	private final Watcher.Membership membership;

	private final ChildRequest any;

	private final IntFunction<String> childIds;

	private final String sharedWatcher;

	/** Most children have the same headers, and so can share the result. */
	private final IdentityHashMap<Map<String, String>, Map<String, String>> withParent = new IdentityHashMap<>();

	private final List<NewJob> jobs = new ArrayList<>();

	/**
	 * Starts with no children.
	 * @param any a request of their queue
	 */
	ChildBatch(Watcher.Membership membership, ChildRequest any) {
		this.membership = membership;
		this.any = any;
		this.childIds = membership.group().childIds();
		this.sharedWatcher = new Watcher.OfChild(membership, queue(), null).toText();
	}

	private String queue() {
		return any.job().queue();
	}

	QueueAddress address() {
		return new QueueAddress(any.store().backend(), queue());
	}

	void add(int index, NewJob job) {
		jobs.add(job.withId(childIds.apply(index))
			.withWatcher((job.key() != null) ? new Watcher.OfChild(membership, queue(), index).toText() : sharedWatcher)
			.withHeaders(withParent.computeIfAbsent(job.headers(), (own) -> {
				Map<String, String> headers = new HashMap<>(own);
				headers.put(JobHeaders.WORKFLOW, membership.parentId());
				return headers;
			})));
	}

	void store() {
		if (!jobs.isEmpty()) {
			any.enqueueWithIds(jobs);
		}
	}

	/**
	 * Leaves out the children that an earlier run has stored. Their ids alone would not
	 * keep them from being stored twice, since a finished job may have been trimmed. But
	 * a child is first a job, then an end, and then an outcome, so reading in that order
	 * misses none.
	 */
	void leaveOutStored(Journal parent) {
		Group group = membership.group();
		Set<Integer> stored = new HashSet<>();
		new QueueSelection(any.store(), queue(), JobFilter.ALL.withIds(ids())).iterator(null, Limits.MAX_BATCH)
			.forEachRemaining((found) -> stored.add(group.indexOf(found.job().id())));
		jobs.stream().filter(this::hasMerged).forEach((job) -> stored.add(group.indexOf(job.id())));
		any.store().abilities().watches().orElseThrow().forEachEnd(queue(), (end) -> {
			if (Watcher.parse(end.watcher()) instanceof Watcher.OfChild child
					&& child.membership().group().equals(group)) {
				stored.add(child.indexOf(end.jobId()));
			}
		});
		int first = group.indexOf(jobs.get(0).id());
		int last = group.indexOf(jobs.get(jobs.size() - 1).id());
		parent.stream(group.outcomes(), group.outcomesFrom(first - first % Outcomes.BLOCK))
			.map((entry) -> Outcomes.of(entry).byIndex())
			.takeWhile((outcomes) -> outcomes.firstKey() <= last)
			.forEach((outcomes) -> stored.addAll(outcomes.keySet()));
		jobs.removeIf((job) -> stored.contains(group.indexOf(job.id())));
	}

	private boolean hasMerged(NewJob job) {
		return job.key() != null && !any.store()
			.abilities()
			.aliases()
			.orElseThrow()
			.resolveAliases(queue(), List.of(job.id()))
			.isEmpty();
	}

	/** Cancels those of the children that are waiting. */
	void cancel() {
		new Orphans(any.store(), queue(), membership.parentId()).cancel(ids());
	}

	private List<String> ids() {
		return jobs.stream().map(NewJob::id).toList();
	}

}
