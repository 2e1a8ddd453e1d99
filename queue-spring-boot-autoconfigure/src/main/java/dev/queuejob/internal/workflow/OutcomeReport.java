package dev.queuejob.internal.workflow;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

import dev.queuejob.JobInfo;
import dev.queuejob.internal.store.Batches;
import dev.queuejob.internal.store.JobFilter;
import dev.queuejob.internal.store.JobJournal;
import dev.queuejob.internal.store.JobStore;
import dev.queuejob.internal.store.JournalEntry;
import dev.queuejob.internal.store.QueueSelection;
import org.jspecify.annotations.Nullable;

/**
 * Writes the ends of children to their parents, which are in one queue, and wakes those
 * whose group is complete. It takes a few calls for any number of parents.
 */
final class OutcomeReport {

	/** Each failure holds a copy of its child's payload. */
	private static final int FAILURES_PER_WRITE = 50;

	private final JobStore childStore;

	private final JobJournal journal;

	private final String parentQueue;

	OutcomeReport(JobStore childStore, JobJournal journal, String parentQueue) {
		this.childStore = childStore;
		this.journal = journal;
		this.parentQueue = parentQueue;
	}

	void write(List<ChildEnd> children) {
		// Failures first, so that they are all there once the last outcome is.
		children.stream()
			.filter((child) -> !child.succeeded())
			.collect(Collectors.groupingBy((child) -> child.watcher().queue()))
			.forEach((queue, failed) -> Batches.of(failed, (child) -> 1, FAILURES_PER_WRITE)
				.forEach((some) -> add(failuresOf(queue, some))));
		List<Watcher.Membership> groups = new ArrayList<>();
		List<JobJournal.CountedEntry> entries = new ArrayList<>();
		outcomesOf(children).forEach((source, outcomes) -> new Outcomes(outcomes).split().forEach((part) -> {
			Group group = source.membership().group();
			groups.add(source.membership());
			entries.add(new JobJournal.CountedEntry(source.membership().parentId(), part.toEntry(group),
					group.endedCounter(), part.byIndex().size()));
		}));
		List<Long> counts = add(entries);
		Map<Watcher.Membership, Long> ended = new HashMap<>();
		for (int i = 0; i < groups.size(); i++) {
			ended.merge(groups.get(i), counts.get(i), Math::max);
		}
		List<String> complete = ended.entrySet()
			.stream()
			.filter((group) -> isComplete(group.getKey(), group.getValue()))
			.map((group) -> group.getKey().parentId())
			.toList();
		Batches.of(complete).forEach((ids) -> journal.wake(parentQueue, ids));
	}

	private static Map<Source, NavigableMap<Integer, byte[]>> outcomesOf(List<ChildEnd> children) {
		Map<Source, NavigableMap<Integer, byte[]>> outcomes = new LinkedHashMap<>();
		for (ChildEnd child : children) {
			outcomes.computeIfAbsent(new Source(child.membership(), child.end().receipt()), (key) -> new TreeMap<>())
				.putIfAbsent(child.index(), child.outcome());
		}
		return outcomes;
	}

	private List<JobJournal.CountedEntry> failuresOf(String queue, List<ChildEnd> failed) {
		Map<String, List<ChildEnd>> unread = failed.stream()
			.collect(Collectors.groupingBy((child) -> child.end().jobId(), HashMap::new, Collectors.toList()));
		List<JobJournal.CountedEntry> failures = new ArrayList<>();
		new QueueSelection(childStore, queue, JobFilter.ALL.withIds(unread.keySet()).withContent())
			.iterator(null, FAILURES_PER_WRITE)
			.forEachRemaining((found) -> Objects.requireNonNull(unread.remove(found.job().id()))
				.forEach((child) -> failures.add(failureOf(child, found.job()))));
		unread.values().forEach((gone) -> gone.forEach((child) -> failures.add(failureOf(child, null))));
		return failures;
	}

	private static JobJournal.CountedEntry failureOf(ChildEnd child, @Nullable JobInfo found) {
		String parentId = child.membership().parentId();
		Group group = child.membership().group();
		return new JobJournal.CountedEntry(parentId,
				new JournalEntry(group.failure(child.index()),
						FailedChild.write(child.watcher().queue(), child.end(), parentId, found)),
				group.failedCounter(), 1);
	}

	private List<Long> add(List<JobJournal.CountedEntry> entries) {
		List<Long> counts = new ArrayList<>();
		Batches.of(entries, (each) -> each.entry().value().length, Batches.MAX_BYTES)
			.forEach((batch) -> counts.addAll(journal.addAndCount(parentQueue, batch)));
		return counts;
	}

	private boolean isComplete(Watcher.Membership membership, long ended) {
		if (membership.size() > 0) {
			return ended >= membership.size();
		}
		return new Journal(journal, parentQueue, membership.parentId()).first(membership.group().size())
			.filter((size) -> ended >= FanOutProgress.of(StepRecord.of(size)).enqueued())
			.isPresent();
	}

	/**
	 * The ends of one group that have one receipt. If they come again, they make the same
	 * entries, which are not counted again.
	 */
	private record Source(Watcher.Membership membership, Object receipt) {
	}

}
