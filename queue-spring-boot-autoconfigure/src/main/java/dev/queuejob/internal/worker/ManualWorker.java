package dev.queuejob.internal.worker;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import dev.queuejob.JobDeadEvent;
import dev.queuejob.internal.store.Batches;
import dev.queuejob.internal.store.Claim;
import dev.queuejob.internal.store.Delivery;
import dev.queuejob.internal.store.JobFeed;
import dev.queuejob.internal.store.JobStore;
import dev.queuejob.internal.store.PollResult;
import dev.queuejob.internal.store.Wakeups;

import org.springframework.util.function.SingletonSupplier;

/**
 * Runs jobs when a test asks, on the calling thread. They pass through the same queue
 * runner, execution and outcome writer as in a {@link Worker}, but nothing is left
 * running between calls.
 */
public final class ManualWorker implements AutoCloseable {

	private static final Wakeups UNHEARD = new PendingWakeups(List.of(), () -> {
	});

	/** No time passes for a claimed job, as none does on the test's clock. */
	private static final NanoClock STOPPED = () -> 0;

	private final Supplier<List<QueueBinding>> queues;

	private final Supplier<WorkerOptions> options;

	private final TimeoutWatchdog watchdog = new TimeoutWatchdog();

	/** Asks for the queues and the workers' options once, when they are first needed. */
	public ManualWorker(Supplier<List<QueueBinding>> queues, Workers workers) {
		this.queues = SingletonSupplier.of(() -> queues.get().stream().map(ManualWorker::withoutJitter).toList());
		this.options = SingletonSupplier.of(workers::options);
	}

	private static QueueBinding withoutJitter(QueueBinding queue) {
		QueuePolicy policy = queue.policy();
		return new QueueBinding(
				new QueuePolicy(policy.subscription(), policy.pollInterval(), policy.retry().withoutJitter(),
						policy.retention(), policy.expireAfter()),
				queue.store(), queue.handler(), queue.transaction(), queue.hasOnDeadJob());
	}

	/** Returns the names of the queues that have a handler here. */
	public List<String> queueNames() {
		return queues.get().stream().map(QueueBinding::name).toList();
	}

	/** Fails as a worker's start would if a store cannot serve one of the queues. */
	public void checkSubscriptions() {
		queues.get().forEach((queue) -> queue.store().open(List.of(queue.policy().subscription()), UNHEARD).close());
	}

	/** Deletes the finished jobs that the chosen queues' retention does not keep. */
	public void trim(Predicate<String> chosen) {
		queues.get()
			.stream()
			.filter((queue) -> chosen.test(queue.name()))
			.forEach((queue) -> queue.store()
				.abilities()
				.trimming()
				.ifPresent((history) -> history.trim(queue.name(), queue.policy().retention())));
	}

	/** Makes one run in each of the chosen queues that has a job due. */
	public Round runOnce(Predicate<String> chosen) {
		Round round = new Round(new ArrayList<>(), new ArrayList<>());
		queues.get()
			.stream()
			.filter((queue) -> chosen.test(queue.name()))
			.collect(Collectors.groupingBy(QueueBinding::store, LinkedHashMap::new, Collectors.toList()))
			.forEach((store, ofStore) -> serve(store, ofStore, round));
		return round;
	}

	/** A new feed has no shortcuts from earlier claims, which would go by real time. */
	private void serve(JobStore store, List<QueueBinding> queues, Round round) {
		try (JobFeed feed = store.open(queues.stream().map((queue) -> queue.policy().subscription()).toList(),
				UNHEARD)) {
			Map<String, PollResult> results = feed.poll(false);
			for (QueueBinding queue : queues) {
				PollResult result = Objects.requireNonNull(results.get(queue.name()));
				options.get().listeners().listenerOf(queue.name(), store).expired(result.expired());
				Claim claim = result.ready()
						? feed.claim(queue.name(), queue.policy().subscription().batchSize(), Batches.MAX_BYTES)
						: Claim.EMPTY;
				if (!claim.deliveries().isEmpty()) {
					ThreadStateReset.borrow(() -> run(queue, feed, claim.deliveries()));
					round.jobs().addAll(claim.deliveries());
				}
				Stream.of(result.nextChange(), claim.moreIn(), claim.againIn())
					.filter(Objects::nonNull)
					.forEach(round.waits()::add);
			}
		}
	}

	private void run(QueueBinding queue, JobFeed feed, List<Delivery> deliveries) {
		Runnable nothing = () -> {
		};
		ClaimedJobs claimedJobs = new ClaimedJobs(new PoisonJobGuard());
		List<JobDeadEvent> deaths = new ArrayList<>();
		OutcomeWriter outcomeWriter = new OutcomeWriter(queue.store(), feed, List.of(queue.policy().subscription()),
				claimedJobs, Map.of(queue.name(), options.get().listeners().listenerOf(queue.name(), queue.store())),
				deaths::addAll, nothing, NanoClock.SYSTEM);
		JobExecutor executor = new JobExecutor(queue, options.get(), watchdog, outcomeWriter, STOPPED);
		// As pushed jobs, they are not handed back while a slow run is ahead of them.
		QueueRunner runner = new QueueRunner(queue.policy().subscription(), true, executor, outcomeWriter,
				Runnable::run, nothing, STOPPED);
		List<ClaimedJob> jobs = ClaimedJob.of(deliveries, STOPPED.now());
		outcomeWriter.expect(jobs);
		runner.add(jobs, false);
		runner.startThreads();
		outcomeWriter.flush();
		deaths.forEach(options.get().events()::publishEvent);
	}

	@Override
	public void close() {
		watchdog.close();
	}

	/**
	 * What one round did and saw.
	 *
	 * @param jobs those that were run
	 * @param waits how soon each queue that expects a change is worth another round
	 */
	public record Round(List<Delivery> jobs, List<Duration> waits) {
	}

}
