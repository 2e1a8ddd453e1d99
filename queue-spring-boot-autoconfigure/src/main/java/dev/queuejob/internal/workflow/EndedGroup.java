package dev.queuejob.internal.workflow;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

import dev.queuejob.JobGroup;
import dev.queuejob.JobInfo;
import dev.queuejob.internal.store.JournalEntry;
import org.jspecify.annotations.Nullable;

import org.springframework.core.ParameterizedTypeReference;

/**
 * A group whose outcomes are all in the parent's journal.
 *
 * @param run the parent's run
 * @param step the step that has enqueued the children
 * @param group names their entries
 * @param size how many they are
 * @param failed how many have not succeeded
 * @param inMemory the entries of the outcomes, if this run has read them at its start
 */
record EndedGroup(WorkflowRun run, Step step, Group group, int size, int failed,
		@Nullable List<JournalEntry> inMemory) implements JobGroup {

	/**
	 * Returns the group if all of its children have ended. Its counter only says when to
	 * look: a worker that has lost its claim may yet enqueue a child, which then counts
	 * twice.
	 */
	static Optional<EndedGroup> find(WorkflowRun run, Step step, Group group, int size) {
		List<JournalEntry> atStart = run.entriesAtStart(group.outcomes()).toList();
		OptionalInt failedAtStart = Outcomes.failuresAmong(size, atStart.iterator());
		OptionalInt failed = failedAtStart.isPresent() ? failedAtStart
				: run.call(() -> Outcomes.failuresAmong(size, run.journal().iterator(group.outcomes(), "")));
		return failed.isEmpty() ? Optional.empty() : Optional
			.of(new EndedGroup(run, step, group, size, failed.getAsInt(), failedAtStart.isPresent() ? atStart : null));
	}

	static EndedGroup of(WorkflowRun run, Step step, StepRecord end) {
		String[] parts = end.note().split(" ", -1);
		return new EndedGroup(run, step, new Group(parts[0]), Integer.parseInt(parts[1]), Integer.parseInt(parts[2]),
				null);
	}

	String toNote() {
		return group.id() + " " + size + " " + failed;
	}

	@Override
	public int succeeded() {
		return size - failed;
	}

	@Override
	public <R extends @Nullable Object> Stream<R> results(Class<R> type) {
		return results(ParameterizedTypeReference.<R>forType(type));
	}

	@Override
	public <R extends @Nullable Object> Stream<R> results(ParameterizedTypeReference<R> type) {
		return encodedResults().map((result) -> ReplayedSteps.<R>cast(run.decode(step, result, type.getType())));
	}

	/** The outcome of a child that has not succeeded is empty. */
	Stream<byte[]> encodedResults() {
		return read(Outcomes
			.inOrder((inMemory != null) ? inMemory.iterator() : run.journal().iterator(group.outcomes(), "")), size)
			.filter((outcome) -> outcome.length > 0);
	}

	@Override
	public Stream<JobInfo> failures() {
		return read(run.journal().iterator(group.failures(), ""), failed)
			.map((entry) -> FailedChild.read(entry.value()));
	}

	private <T> Stream<T> read(Iterator<T> entries, int count) {
		return Stream.iterate(0, (index) -> index < count, (index) -> index + 1).map((index) -> {
			// The entries go when the parent is deleted.
			if (!run.call(entries::hasNext)) {
				throw run.refuse(step, "has lost the outcomes of its children");
			}
			return entries.next();
		});
	}

	@Override
	public String toString() {
		return "Group of " + size + " children, of which " + failed + " failed";
	}

}
