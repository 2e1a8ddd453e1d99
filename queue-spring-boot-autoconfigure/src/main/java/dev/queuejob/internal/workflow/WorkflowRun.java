package dev.queuejob.internal.workflow;

import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

import dev.queuejob.PermanentJobException;
import dev.queuejob.internal.store.JobStore;
import dev.queuejob.internal.store.JournalEntry;
import dev.queuejob.internal.store.Transition;
import dev.queuejob.internal.support.Limits;
import dev.queuejob.internal.support.Text;
import dev.queuejob.internal.worker.RunningJob;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * One call of a workflow's handler: the steps that it replays and records, and what ends
 * it early. Such an ending is kept here, so that the handler cannot catch it away.
 */
final class WorkflowRun {

	static final int MAX_STEPS = 50_000;

	/** Each run holds what the job's steps have recorded in memory. */
	private static final long MAX_RECORDED_BYTES = 32 << 20;

	/** Stands for any longer wait, whose end could overflow an {@code Instant}. */
	private static final Duration LONGEST_WAIT = ChronoUnit.MILLENNIA.getDuration();

	private static final Duration AFTER_OUTAGE = Duration.ofSeconds(1);

	private static final Logger logger = LoggerFactory.getLogger(WorkflowRun.class);

	private final RunningJob job;

	private final JobStore store;

	private final Journal journal;

	private final StepRecorder recorder;

	private final ValueCodec values;

	private final Thread thread = Thread.currentThread();

	private final Map<String, StepRecord> replayed = new HashMap<>();

	private final Map<String, Integer> occurrences = new HashMap<>();

	private List<JournalEntry> entriesAtStart = List.of();

	private int steps;

	private long recordedBytes;

	private @Nullable Step current;

	private long currentSince;

	private volatile boolean ended;

	private volatile @Nullable RuntimeException failure;

	WorkflowRun(RunningJob job, JobStore store, StepRecorder recorder, ValueCodec values) {
		this.job = job;
		this.store = store;
		this.journal = new Journal(store.abilities().journal().orElseThrow(), job.queue(), job.id());
		this.recorder = recorder;
		this.values = values;
	}

	RunningJob job() {
		return job;
	}

	JobStore store() {
		return store;
	}

	Journal journal() {
		return journal;
	}

	/** Reads what earlier runs have recorded. */
	void load() {
		call(() -> {
			Optional<List<JournalEntry>> whole = journal.wholeIfShort();
			entriesAtStart = whole.orElse(List.of());
			(whole.isPresent() ? entriesAtStart(Step.PREFIX) : journal.stream(Step.PREFIX, "")).forEach((entry) -> {
				replayed.put(entry.name(), StepRecord.of(entry));
				recordedBytes += entry.value().length;
			});
			return true;
		});
	}

	/** Returns the entries that the run has found at its start, if it has read all. */
	Stream<JournalEntry> entriesAtStart(String prefix) {
		return entriesAtStart.stream().filter((entry) -> entry.name().startsWith(prefix));
	}

	Collection<StepRecord> replayed() {
		return replayed.values();
	}

	/** Takes the next step with a name, if the run may take one. */
	@Nullable Object take(String name, String kind, Type type, StepBody body) throws Exception {
		Step step = enter(name, kind, type);
		try {
			return body.perform(step);
		}
		finally {
			current = null;
		}
	}

	/** Like {@link #take}, for a step that runs none of the application's work. */
	<T extends @Nullable Object> T await(String name, String kind, Type type, Function<Step, T> body) {
		Step step = enter(name, kind, type);
		try {
			return body.apply(step);
		}
		finally {
			current = null;
		}
	}

	private Step enter(String name, String kind, Type type) {
		if (ended) {
			throw new RunEnded();
		}
		try {
			Limits.key("step's name", name);
		}
		catch (IllegalArgumentException ex) {
			throw fail(new PermanentJobException(String.valueOf(ex.getMessage())));
		}
		if (!Thread.currentThread().equals(thread)) {
			throw refuse(new Step(name, 0, kind, type), "is called on another thread than the handler's. "
					+ "To do work in parallel, use awaitAll, or start the threads inside one step.");
		}
		Step step = new Step(name, occurrences.merge(name, 1, Integer::sum) - 1, kind, type);
		if (current != null) {
			throw refuse(step, "is called inside another step. Call one after the other.");
		}
		if (TransactionSynchronizationManager.isActualTransactionActive()) {
			throw refuse(step, "is called in a transaction, whose rollback would not undo its record. "
					+ "Remove @Transactional from the workflow, and use runInTransaction.");
		}
		if (++steps > MAX_STEPS) {
			throw refuse(step, "is over the limit of " + MAX_STEPS + " steps for a job. Go on in another job.");
		}
		if (job.isStopping()) {
			throw handBack();
		}
		// Each fails if an earlier run has recorded another kind of step.
		recorded(step, step.begin());
		recorded(step, step.end());
		current = step;
		currentSince = job.now().toEpochMilli();
		return step;
	}

	/** Returns one of a step's entries, if an earlier run has recorded it. */
	Optional<StepRecord> recorded(Step step, String entryName) {
		StepRecord found = replayed.get(entryName);
		if (found != null && !found.type().equals(step.typeIn(entryName))) {
			throw refuse(step, "was recorded as " + found.type() + ", but the handler has it as "
					+ step.typeIn(entryName) + ". Change it back or give it another name, and then retry the job.");
		}
		return Optional.ofNullable(found);
	}

	void record(Step step, String entryName, String note, byte[] value) {
		record(step, entryName, note, value, (entry) -> recorder.record(job, entry, List.of()));
	}

	/** Records an entry that has no value, and puts watchers on the job. */
	void recordAndWatch(Step step, String entryName, String note, List<String> watchers) {
		record(step, entryName, note, StepRecord.NO_VALUE, (entry) -> recorder.record(job, entry, watchers));
	}

	/**
	 * Records an entry, or ends the run.
	 * @param write returns whether the claim still holds
	 */
	void record(Step step, String entryName, String note, byte[] value, Predicate<JournalEntry> write) {
		if (ended) {
			throw new RunEnded();
		}
		// Work that was told to stop may have returned before it was done.
		if (job.wasToldToStop()) {
			throw handBack();
		}
		JournalEntry entry = new JournalEntry(entryName,
				new StepRecord(step.typeIn(entryName), note, value, steps, currentSince, job.now().toEpochMilli())
					.toBytes());
		recordedBytes += entry.value().length;
		if (recordedBytes > MAX_RECORDED_BYTES) {
			throw refuse(step, "takes the values of the job's steps over the limit of 32 MiB. "
					+ "Return references to large data.");
		}
		if (!call(() -> write.test(entry))) {
			throw handBack();
		}
	}

	/**
	 * Records the value that another party has given to a step, and returns it decoded.
	 * One that cannot be decoded is not recorded, so that the step's type can be
	 * corrected.
	 */
	@Nullable Object finishWith(Step step, String note, byte[] value) {
		Object decoded = decode(step, value);
		record(step, step.end(), note, value);
		return decoded;
	}

	/** Calls a store. Its failure ends the run, lest the handler take it for a step's. */
	<T> T call(Supplier<T> storeCall) {
		try {
			return storeCall.get();
		}
		catch (DataAccessResourceFailureException | TransientDataAccessException ex) {
			logger.warn("Job {} could not reach a store, and runs again shortly: {}", job,
					Text.line(ex.toString(), 1000));
			throw end(Transition.postpone(AFTER_OUTAGE));
		}
		catch (RuntimeException ex) {
			throw fail(ex);
		}
	}

	byte[] encode(Step step, @Nullable Object value) {
		try {
			return values.encode(value, step.valueType());
		}
		catch (RuntimeException ex) {
			throw fail(
					new PermanentJobException(step + " has a value that cannot be recorded: " + ex.getMessage(), ex));
		}
	}

	@Nullable Object decode(Step step, byte[] value) {
		return decode(step, value, step.valueType());
	}

	@Nullable Object decode(Step step, byte[] value, Type type) {
		try {
			return values.decode(value, type);
		}
		catch (RuntimeException ex) {
			throw fail(new PermanentJobException(
					step + " has a value that cannot be read as " + ValueCodec.nameOf(type) + ": " + ex.getMessage(),
					ex));
		}
	}

	/**
	 * Suspends the job unless a step's time is up. The first run that has to wait records
	 * the deadline, and for operators the type of the value that it waits for.
	 */
	void suspendUntilDeadline(Step step, Duration wait) {
		Instant deadline = recorded(step, step.begin()).map((begin) -> Instant.parse(begin.note())).orElseGet(() -> {
			Instant first = job.now().plus(Collections.min(List.of(Limits.notNegative(wait), LONGEST_WAIT)));
			if (wait.compareTo(Duration.ZERO) > 0) {
				record(step, step.begin(), first.toString(),
						ValueCodec.nameOf(step.valueType()).getBytes(StandardCharsets.UTF_8));
			}
			return first;
		});
		Instant now = job.now();
		if (now.isBefore(deadline)) {
			// Rounded up, since a store may count in milliseconds.
			throw suspend(Duration.ofMillis(now.until(deadline.plusNanos(999_999), ChronoUnit.MILLIS)));
		}
	}

	/** A wait that is longer than a store's longest delay takes several suspensions. */
	RunEnded suspend(Duration atMost) {
		return end(Transition.suspend(Collections.min(List.of(atMost, Limits.MAX_DELAY))));
	}

	RunEnded handBack() {
		return end(Transition.HAND_BACK);
	}

	/** Makes the job a dead letter, for a mistake that another attempt would repeat. */
	RunEnded refuse(Step step, String problem) {
		return fail(new PermanentJobException(step + " " + problem));
	}

	synchronized RunEnded fail(RuntimeException cause) {
		if (!ended) {
			failure = cause;
			ended = true;
		}
		return new RunEnded();
	}

	private synchronized RunEnded end(Transition transition) {
		if (!ended) {
			job.endWith(transition);
			ended = true;
		}
		return new RunEnded();
	}

	/**
	 * Lets no further step run. Throws the failure that has ended the run, if one has.
	 * @return whether the run had ended before the handler did
	 */
	synchronized boolean close() {
		boolean early = ended;
		ended = true;
		if (failure != null) {
			throw failure;
		}
		return early;
	}

	/** What a step does to get its value. */
	@FunctionalInterface
	interface StepBody {

		@Nullable Object perform(Step step) throws Exception;

	}

}
