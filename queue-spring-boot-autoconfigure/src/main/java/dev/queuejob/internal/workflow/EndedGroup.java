package dev.queuejob.internal.workflow;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

import dev.queuejob.JobGroup;
import dev.queuejob.JobInfo;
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
 * @param inMemory the outcomes, if this run has read them and they are small
 */
record EndedGroup(WorkflowRun run, Step step, Group group, int size, int failed,
		@Nullable List<byte[]> inMemory) implements JobGroup {

	private static final int MOST_BYTES_IN_MEMORY = 16 << 10;

	/**
	 * Returns the group if all of its children have ended. Its counter only says when to
	 * look: a worker that has lost its claim may yet enqueue a child, which then counts
	 * twice.
	 */
	static Optional<EndedGroup> find(WorkflowRun run, Step step, Group group, int size) {
		return find(run, step, group, size, Outcomes.inOrder(run.entriesAtStart(group.outcomes()).iterator()))
			.or(() -> run.call(() -> find(run, step, group, size, outcomes(run, group))));
	}

	private static Optional<EndedGroup> find(WorkflowRun run, Step step, Group group, int size,
			Iterator<byte[]> outcomes) {
		List<byte[]> kept = new ArrayList<>();
		long bytes = 0;
		int failed = 0;
		for (int index = 0; index < size; index++) {
			if (!outcomes.hasNext()) {
				return Optional.empty();
			}
			byte[] outcome = outcomes.next();
			failed += (outcome.length == 0) ? 1 : 0;
			bytes += Long.BYTES + outcome.length;
			if (bytes <= MOST_BYTES_IN_MEMORY) {
				kept.add(outcome);
			}
		}
		return Optional.of(new EndedGroup(run, step, group, size, failed, (kept.size() == size) ? kept : null));
	}

	static EndedGroup of(WorkflowRun run, Step step, StepRecord end) {
		String[] parts = end.note().split(" ", -1);
		return new EndedGroup(run, step, new Group(parts[0]), Integer.parseInt(parts[1]), Integer.parseInt(parts[2]),
				null);
	}

	String toNote() {
		return group.id() + " " + size + " " + failed;
	}

	private static Iterator<byte[]> outcomes(WorkflowRun run, Group group) {
		return Outcomes.inOrder(run.journal().iterator(group.outcomes(), ""));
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
		return read((inMemory != null) ? inMemory.iterator() : outcomes(run, group), size)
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
