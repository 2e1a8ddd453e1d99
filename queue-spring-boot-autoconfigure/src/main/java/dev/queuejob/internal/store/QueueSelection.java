package dev.queuejob.internal.store;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

import dev.queuejob.JobError;
import dev.queuejob.JobInfo;
import dev.queuejob.JobState;
import dev.queuejob.internal.support.Limits;
import dev.queuejob.internal.support.Loop;
import dev.queuejob.internal.support.Text;
import org.jspecify.annotations.Nullable;

import org.springframework.dao.CannotAcquireLockException;

/** The jobs of one queue that match a filter, and the work on all of them. */
public final class QueueSelection {

	/** How long an action waits for a transaction that has locked a job. */
	private static final Duration LOCK_PATIENCE = Duration.ofSeconds(5);

	private final JobStore store;

	private final JobScanner scanner;

	private final String queue;

	private final JobFilter filter;

	public QueueSelection(JobStore store, String queue, JobFilter filter) {
		this.store = store;
		this.scanner = store.abilities().scanner().orElseThrow();
		this.queue = queue;
		this.filter = filter.inStates(scanner.reachableStates());
	}

	/** Retries or deletes all the dead letters that exist now, and counts them. */
	static long applyToDeadLetters(JobStore store, String queue, JobAction action) {
		QueueSelection all = new QueueSelection(store, queue, JobFilter.DEAD);
		DeadLetterBatches batches = store.abilities().deadLetterBatches().orElse(null);
		if (batches == null) {
			return all.asOfNow().apply(action);
		}
		Instant began = all.scanner.now(queue);
		long changed = 0;
		int batch;
		do {
			batch = batches.changeOldest(queue, action, began);
			changed += batch;
		}
		while (batch == Limits.MAX_BATCH);
		return changed + all.asOf(began).apply(action);
	}

	/** Returns the states that its jobs can be in. */
	public Set<JobState> states() {
		return filter.states();
	}

	/** Reads one batch, of which only the matches are returned. */
	public ScanPage page(@Nullable String cursor, int limit) {
		ScanPage page = filter.isEmpty() ? new ScanPage(List.of(), null) : scanner.scan(queue, filter, cursor, limit);
		return new ScanPage(page.jobs().stream().filter((found) -> filter.matches(found.job())).toList(), page.next());
	}

	/** Reads the matches a batch at a time, as they are asked for. */
	public Iterator<ScanPage.Found> iterator(@Nullable String cursor, int batch) {
		return new Iterator<>() {

			private Iterator<ScanPage.Found> current = Collections.emptyIterator();

			private @Nullable String next = cursor;

			private boolean more = true;

			@Override
			public boolean hasNext() {
				while (more && !current.hasNext()) {
					ScanPage page = page(next, batch);
					current = page.jobs().iterator();
					next = page.next();
					more = next != null;
				}
				return current.hasNext();
			}

			@Override
			public ScanPage.Found next() {
				if (!hasNext()) {
					throw new NoSuchElementException();
				}
				return current.next();
			}

		};
	}

	public long count() {
		AtomicLong count = new AtomicLong();
		forEach((job) -> count.incrementAndGet());
		return count.get();
	}

	/** Shows a reader every match. A sequential store is read only once. */
	public void forEach(Consumer<JobInfo> reader) {
		Optional<SequentialScanner> sequential = store.abilities().sequentialScanner();
		if (sequential.isPresent() && !filter.isEmpty()) {
			sequential.get().forEach(queue, filter, (job) -> {
				if (filter.matches(job)) {
					reader.accept(job);
				}
			});
		}
		else {
			iterator(null, Limits.MAX_BATCH).forEachRemaining((found) -> reader.accept(found.job()));
		}
	}

	/** Changes every match, and returns how many it changed. */
	public long apply(JobAction action) {
		return apply(action, (ids) -> change(action, filter.inStates(action.states()).states(), ids).size(), (ids) -> {
		});
	}

	/** Leaves out the jobs that come into the selection from now on. */
	public QueueSelection asOfNow() {
		return filter.isEmpty() ? this : asOf(scanner.now(queue));
	}

	private QueueSelection asOf(Instant began) {
		return new QueueSelection(store, queue,
				filter.and((job) -> scanner.wasEnqueuedBy(job, began) && filter.matches(asOf(began, job))));
	}

	/** Returns a job as it was at an earlier time, as far as its dates tell. */
	private static JobInfo asOf(Instant time, JobInfo job) {
		Predicate<@Nullable Instant> wasPast = (event) -> event != null && !event.isAfter(time);
		if (wasPast.test(job.finishedAt()) || job.state() == JobState.SCHEDULED
				|| (job.state().isFinished() && job.finishedAt() == null)) {
			return job;
		}
		JobState waiting = wasPast.test(job.scheduledAt()) ? JobState.READY : JobState.SCHEDULED;
		JobState state = (job.state() != JobState.READY && wasPast.test(job.startedAt())) ? JobState.RUNNING : waiting;
		List<JobError> errors = job.errors()
			.stream()
			.filter((error) -> !job.state().isFinished() || error.attempt() != job.attempt())
			.toList();
		return new JobInfo(job.id(), job.queue(), state, job.attempt(), job.priority(), job.enqueuedAt(),
				job.scheduledAt(), job.startedAt(), null, job.key(), job.orderKey(), job.progress(), errors,
				job.payload(), job.headers(), job.tags(), job.expiresAt(), job.parentId(), job.reason());
	}

	/**
	 * Changes every match, and returns how many it changed.
	 * @param byIds changes one batch in a store that can reach jobs by their ids
	 * @param changedInPlace hears of each batch that any other store changes
	 */
	public long apply(JobAction action, ToLongFunction<List<String>> byIds, Consumer<List<String>> changedInPlace) {
		QueueSelection fit = new QueueSelection(store, queue, filter.inStates(action.states()));
		Optional<SequentialScanner> sequential = store.abilities().sequentialScanner();
		if (sequential.isPresent() && !fit.filter.isEmpty()) {
			List<String> picked = new ArrayList<>();
			long changed = sequential.get()
				.changeEach(queue, fit.filter, action, (job) -> fit.filter.matches(job) && picked.add(job.id()));
			Batches.of(picked).forEach(changedInPlace);
			return changed;
		}
		long changed = 0;
		String cursor = null;
		do {
			ScanPage page = fit.page(cursor, Limits.MAX_BATCH);
			changed += page.jobs().isEmpty() ? 0
					: byIds.applyAsLong(page.jobs().stream().map((found) -> found.job().id()).toList());
			cursor = page.next();
		}
		while (cursor != null);
		return changed;
	}

	/**
	 * Changes jobs by their ids, and returns the ids of those that it changed.
	 * @throws CannotAcquireLockException if a transaction keeps one of them locked
	 */
	public List<String> change(JobAction action, Set<JobState> states, List<String> ids) {
		List<String> changed = new ArrayList<>();
		for (List<String> batch : Batches.of(ids)) {
			List<String> left = new ArrayList<>(batch);
			boolean done = Loop.waitUntil(() -> {
				JobScanner.Changes changes = scanner.change(queue, action, states, List.copyOf(left));
				changed.addAll(changes.changed());
				left.clear();
				return !left.addAll(changes.locked());
			}, LOCK_PATIENCE);
			if (!done) {
				throw new CannotAcquireLockException(
						"An open transaction has locked job " + Text.line(left.get(0), 100) + " of queue '" + queue
								+ "', so the action has stopped there. Repeat it when that transaction has ended.");
			}
		}
		return changed;
	}

}
