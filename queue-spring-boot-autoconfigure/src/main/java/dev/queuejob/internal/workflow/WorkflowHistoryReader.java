package dev.queuejob.internal.workflow;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import dev.queuejob.JobInfo;
import dev.queuejob.internal.store.JobJournal;
import dev.queuejob.internal.store.JournalEntry;
import dev.queuejob.internal.workflow.WorkflowHistory.Status;
import org.jspecify.annotations.Nullable;

/** Pieces one job's {@link WorkflowHistory} together from its journal. */
public final class WorkflowHistoryReader {

	private static final int SHOWN_STEPS = 200;

	private static final int NAMED_CHILDREN = 50;

	private static final int VALUE_BYTES = 1000;

	private static final int RESULT_BYTES = 64 << 10;

	private final Journal journal;

	private final UnaryOperator<String> mask;

	private final Map<String, StepRecord> records = new HashMap<>();

	private final Set<String> childQueues = new TreeSet<>();

	private final List<String> firstChildren = new ArrayList<>();

	/**
	 * Prepares to read.
	 * @param mask is given each name and value, which may hold secrets
	 */
	public WorkflowHistoryReader(JobJournal store, JobInfo job, UnaryOperator<String> mask) {
		this.journal = new Journal(store, job.queue(), job.id());
		this.mask = mask;
	}

	/** Gives nothing for a job with no step and no result. */
	public Optional<WorkflowHistory> read() {
		return read(SHOWN_STEPS);
	}

	/** Like {@link #read()}, with at most this many of the latest steps. */
	public Optional<WorkflowHistory> read(int maxSteps) {
		journal.stream(Step.PREFIX, "").forEach((entry) -> records.put(entry.name(), StepRecord.of(entry)));
		List<Recorded> all = records.keySet()
			.stream()
			.flatMap((entry) -> Stream.of(Step.BEGINS, Step.ENDS)
				.filter(entry::startsWith)
				.map((part) -> entry.substring(part.length())))
			.distinct()
			.map((step) -> new Recorded(Step.nameIn(Step.ENDS + step), records.get(Step.BEGINS + step),
					records.get(Step.ENDS + step)))
			.sorted(Comparator.comparingLong((Recorded step) -> step.first().startedAt())
				.thenComparingInt((step) -> step.first().position()))
			.toList();
		int earlier = Math.max(0, all.size() - maxSteps);
		List<WorkflowHistory.Entry> steps = all.stream()
			.skip(earlier)
			.map((step) -> describe(step, step.equals(all.get(all.size() - 1))))
			.toList();
		String result = journal.first(JournalEntry.RESULT)
			.map((entry) -> preview(entry.value(), RESULT_BYTES))
			.orElse(null);
		return (steps.isEmpty() && result == null) ? Optional.empty() : Optional
			.of(new WorkflowHistory(steps, earlier, List.copyOf(childQueues), List.copyOf(firstChildren), result));
	}

	private WorkflowHistory.Entry describe(Recorded step, boolean last) {
		StepRecord begin = step.begin();
		StepRecord end = step.end();
		// A type reads like "a signal of Approval".
		String kind = step.first().type().split(" ", -1)[1];
		boolean fansOut = kind.equals("call") || kind.equals("group");
		WorkflowHistory.Children children = (begin != null && fansOut) ? childrenOf(new Group(begin.note())) : null;
		Instant deadline = (begin != null && !fansOut) ? Instant.parse(begin.note()) : null;
		Instant finishedAt = (end != null) ? Instant.ofEpochMilli(end.recordedAt()) : null;
		if (kind.equals("sleep") && deadline != null && (!last || deadline.isBefore(Instant.now()))) {
			finishedAt = deadline;
		}
		String result = (end != null) ? preview(end.value(), VALUE_BYTES) : null;
		Status status = (finishedAt != null || (children != null && children.haveEnded())) ? Status.DONE
				: Status.WAITING;
		if (kind.equals("call") && children != null && children.failed() > 0) {
			status = Status.FAILED;
		}
		if (kind.equals("signal") && result == null && finishedAt != null && deadline != null
				&& finishedAt.toEpochMilli() >= deadline.toEpochMilli()) {
			status = Status.TIMED_OUT;
		}
		return new WorkflowHistory.Entry(step.first().position(), mask.apply(step.name()), kind, status,
				Instant.ofEpochMilli(step.first().startedAt()), finishedAt, deadline,
				(begin != null && kind.equals("signal")) ? new String(begin.value(), StandardCharsets.UTF_8) : null,
				result, children);
	}

	private WorkflowHistory.Children childrenOf(Group group) {
		Optional<FanOutProgress> all = Optional.ofNullable(records.get(group.size())).map(FanOutProgress::of);
		all.ifPresent((progress) -> progress.queues().forEach((queue) -> childQueues.add(queue.queue())));
		IntStream.range(0, all.map(FanOutProgress::enqueued).orElse(0))
			.limit(NAMED_CHILDREN - firstChildren.size())
			.mapToObj(group.childIds())
			.forEach(firstChildren::add);
		Map<String, Integer> counts = group.countsIn(journal);
		return new WorkflowHistory.Children(all.map(FanOutProgress::enqueued).orElse(null),
				counts.getOrDefault(group.endedCounter(), 0), counts.getOrDefault(group.failedCounter(), 0));
	}

	private @Nullable String preview(byte[] value, int maxBytes) {
		String text = ValueCodec.preview(value, maxBytes);
		return (text != null) ? mask.apply(text) : null;
	}

	/** The entries of one step, which has at least one of the two. */
	private record Recorded(String name, @Nullable StepRecord begin, @Nullable StepRecord end) {

		StepRecord first() {
			return Objects.requireNonNull((begin != null) ? begin : end);
		}

	}

}
