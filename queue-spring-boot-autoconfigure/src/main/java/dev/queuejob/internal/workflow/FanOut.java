package dev.queuejob.internal.workflow;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

import dev.queuejob.JobRequest;
import dev.queuejob.JobState;
import dev.queuejob.UnsupportedByBackendException;
import dev.queuejob.internal.store.Batches;
import dev.queuejob.internal.support.Limits;
import dev.queuejob.internal.worker.RunningJob;

/**
 * Enqueues one step's children, each once, and suspends their parent until all have
 * ended. The {@link EndRelay} counts their ends.
 */
final class FanOut {

	/** The most children between two records of progress. */
	private static final int BATCH = 4 * Limits.MAX_BATCH;

	private final WorkflowRun run;

	private final Step step;

	private final RunningJob parent;

	private final Group group;

	/** Whether an earlier run has begun the step, and so may have stored children. */
	private final boolean resumed;

	private final Set<String> watchers = new HashSet<>();

	FanOut(WorkflowRun run, Step step) {
		this.run = run;
		this.step = step;
		this.parent = run.job();
		Optional<Group> begun = run.recorded(step, step.begin()).map((begin) -> new Group(begin.note()));
		this.group = begun.orElseGet(Group::create);
		this.resumed = begun.isPresent();
	}

	/**
	 * The relay writes outcomes and then reads the group's size. With the opposite order
	 * here, one of the two sees the last end.
	 */
	EndedGroup await(Stream<JobRequest> children) {
		FanOutProgress all = run.recorded(step, group.size())
			.map(FanOutProgress::of)
			.orElseGet(() -> enqueue(children.iterator()));
		return EndedGroup.find(run, step, group, all.enqueued()).orElseThrow(() -> {
			// A death has used up the watchers of a parent that has been retried since.
			begin(all);
			return run.suspend(Limits.MAX_DELAY);
		});
	}

	private FanOutProgress enqueue(Iterator<JobRequest> requests) {
		FanOutProgress progress = FanOutProgress.NONE;
		int batches = 0;
		while (run.recorded(step, step.batch(batches)).isPresent()) {
			progress = FanOutProgress.of(run.recorded(step, step.batch(batches++)).orElseThrow());
		}
		skip(requests, progress.enqueued());
		if (progress.enqueued() > 0 && !requests.hasNext()) {
			run.record(step, group.size(), progress.toNote(), StepRecord.NO_VALUE);
		}
		int maybeStored = resumed ? progress.enqueued() + BATCH : 0;
		while (requests.hasNext()) {
			if (parent.isStopping()) {
				throw run.handBack();
			}
			int first = progress.enqueued();
			List<ChildRequest> batch = nextBatch(requests, first);
			boolean last = !requests.hasNext();
			boolean only = first == 0 && last;
			Collection<ChildBatch> byQueue = byQueue(batch, first, only ? batch.size() : 0);
			progress = progress.plus(batch.size(), byQueue.stream().map(ChildBatch::address).toList());
			begin(progress);
			store(byQueue, first < maybeStored, last ? group.size() : step.batch(batches++), progress);
			if (only && !resumed) {
				// These children's watchers tell the size, so the relay sees the last
				// end.
				throw run.suspend(Limits.MAX_DELAY);
			}
		}
		return progress;
	}

	private void skip(Iterator<JobRequest> requests, int count) {
		for (int i = 0; i < count; i++) {
			if (!requests.hasNext()) {
				throw run.refuse(step, "has " + i + " requests, but an earlier run has enqueued " + count
						+ ". Each run must give the same requests, so take them from an earlier step.");
			}
			requests.next();
		}
	}

	private List<ChildRequest> nextBatch(Iterator<JobRequest> requests, int first) {
		List<ChildRequest> batch = new ArrayList<>();
		long bytes = 0;
		while (batch.size() < BATCH && bytes < Batches.MAX_BYTES && requests.hasNext()) {
			if (!(requests.next() instanceof ChildRequest child)) {
				throw run.refuse(step, "takes only requests from a JobQueue's job(payload)");
			}
			if (child.store().abilities().watches().isEmpty()) {
				throw run.fail(new UnsupportedByBackendException(child.store().backend(),
						"report the end of a child job", step + " needs that. Set queue.queues." + child.job().queue()
								+ ".backend to jpa or redis, or enqueue the job in a step without waiting for it."));
			}
			batch.add(child);
			bytes += child.job().payload().length;
		}
		if (first + batch.size() > Group.MAX_SIZE) {
			throw run.refuse(step, "is over the limit of " + Group.MAX_SIZE + " children for a step");
		}
		return batch;
	}

	private Collection<ChildBatch> byQueue(List<ChildRequest> batch, int first, int knownSize) {
		Watcher.Membership membership = new Watcher.Membership(new QueueAddress(run.store().backend(), parent.queue()),
				parent.id(), group, knownSize);
		Map<String, ChildBatch> byQueue = new LinkedHashMap<>();
		for (int i = 0; i < batch.size(); i++) {
			ChildRequest request = batch.get(i);
			byQueue.computeIfAbsent(request.job().queue(), (queue) -> new ChildBatch(membership, request))
				.add(first + i, request.job());
		}
		return byQueue.values();
	}

	/**
	 * Records the group's id before any child is stored, with the watchers that cancel
	 * the children if the parent goes. Recording it again only adds watchers.
	 */
	private void begin(FanOutProgress progress) {
		List<String> added = progress.queues()
			.stream()
			.map((queue) -> Watcher.OfParent.covering(parent.id(), queue, group, progress.enqueued()).toText())
			.filter(watchers::add)
			.toList();
		if (!added.isEmpty()) {
			run.recordAndWatch(step, step.begin(), group.id(), added);
		}
	}

	/** Stores a batch, and then records the progress. */
	private void store(Collection<ChildBatch> byQueue, boolean maybeStored, String entryName, FanOutProgress progress) {
		try {
			for (ChildBatch children : byQueue) {
				run.call(() -> {
					if (maybeStored) {
						children.leaveOutStored(run.journal());
					}
					children.store();
					return true;
				});
			}
			run.record(step, entryName, progress.toNote(), StepRecord.NO_VALUE);
		}
		catch (RunEnded ended) {
			run.call(() -> cancelIfOrphaned(byQueue));
			throw ended;
		}
	}

	/** The relay may have cancelled the parent's children before these were stored. */
	private boolean cancelIfOrphaned(Collection<ChildBatch> byQueue) {
		boolean orphaned = run.store()
			.abilities()
			.directory()
			.orElseThrow()
			.find(parent.queue(), parent.id())
			.filter((job) -> job.state() != JobState.CANCELLED)
			.isEmpty();
		if (orphaned) {
			byQueue.forEach(ChildBatch::cancel);
		}
		return orphaned;
	}

}
