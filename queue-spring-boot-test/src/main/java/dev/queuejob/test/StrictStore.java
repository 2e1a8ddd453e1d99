package dev.queuejob.test;

import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

import dev.queuejob.JobInfo;
import dev.queuejob.JobState;
import dev.queuejob.autoconfigure.properties.Backend;
import dev.queuejob.autoconfigure.properties.NamedProperties;
import dev.queuejob.autoconfigure.properties.QueueRabbitProperties;
import dev.queuejob.autoconfigure.properties.Settings;
import dev.queuejob.internal.store.Abilities;
import dev.queuejob.internal.store.CompanionQueues;
import dev.queuejob.internal.store.JobAction;
import dev.queuejob.internal.store.JobFeed;
import dev.queuejob.internal.store.JobFilter;
import dev.queuejob.internal.store.JobScanner;
import dev.queuejob.internal.store.JobStore;
import dev.queuejob.internal.store.NewJob;
import dev.queuejob.internal.store.QueueStatus;
import dev.queuejob.internal.store.ScanPage;
import dev.queuejob.internal.store.Subscription;
import dev.queuejob.internal.store.TickOutcomes;
import dev.queuejob.internal.store.Wakeups;
import dev.queuejob.internal.store.rabbit.RabbitRestrictions;
import dev.queuejob.internal.support.QueueSetupException;
import org.jspecify.annotations.Nullable;

import org.springframework.util.ClassUtils;

/**
 * The kit's store in the place of one backend, with only the abilities of that backend.
 * The product's own code then refuses the rest, in the words that production would use.
 * It still joins transactions, as the outbox of the real backend would.
 */
final class StrictStore implements JobStore {

	private final JobStore store;

	private final Backend backend;

	private final Optional<RabbitRestrictions> restrictions;

	private final Abilities abilities;

	/**
	 * Creates the stand-in.
	 * @param holds tells this backend's queues from those of the other stand-ins, which
	 * share the store
	 */
	StrictStore(JobStore store, Backend backend, Settings settings, Predicate<String> holds) {
		this.store = store;
		this.backend = backend;
		this.restrictions = (backend == Backend.RABBITMQ) ? Optional.of(rabbitRestrictions(settings))
				: Optional.empty();
		Abilities all = store.abilities();
		JobScanner scanner = new OwnQueuesScanner(all.scanner().orElseThrow(), holds);
		this.abilities = new Abilities(notOnRabbit(all.directory()), Optional.of(scanner), Optional.empty(),
				Optional.empty(), notOnRabbit(all.overrides()), notOnRabbit(all.journal()),
				all.transactionalJournal().filter((journal) -> backend == Backend.JPA), notOnRabbit(all.watches()),
				notOnRabbit(all.tenants()), notOnRabbit(all.aliases()), Optional.empty(), Optional.empty(),
				all.transactions(), Optional.empty(), Optional.empty(), Optional.empty(), all.trimming(), all.health(),
				all.records(), notOnRabbit(all.recordDirectory()), Optional.empty(),
				Optional.of((timers) -> TickOutcomes.foundIn(all.directory().orElseThrow(), timers)));
	}

	private static RabbitRestrictions rabbitRestrictions(Settings settings) {
		if (!ClassUtils.isPresent("com.rabbitmq.client.Channel", StrictStore.class.getClassLoader())) {
			throw new QueueSetupException("A queue's backend is rabbitmq, but the application has no client for it.",
					"Add " + Backend.RABBITMQ.dependency() + ", or choose another backend.");
		}
		QueueRabbitProperties properties = settings.bind("queue.rabbitmq", QueueRabbitProperties.class);
		return new RabbitRestrictions(
				(queue) -> properties.resolve(queue, settings.bindNamed(NamedProperties.RABBIT_QUEUES,
						CompanionQueues.ownerOf(queue), QueueRabbitProperties.Queue.class)));
	}

	private <T> Optional<T> notOnRabbit(Optional<T> ability) {
		return ability.filter((present) -> backend != Backend.RABBITMQ);
	}

	@Override
	public String backend() {
		return backend.toString();
	}

	@Override
	public Abilities abilities() {
		return abilities;
	}

	@Override
	public void check(NewJob job) {
		restrictions.ifPresent((rabbit) -> rabbit.check(job));
	}

	@Override
	public List<String> enqueue(List<NewJob> jobs) {
		return store.enqueue(jobs);
	}

	@Override
	public JobFeed open(List<Subscription> subscriptions, Wakeups wakeups) {
		restrictions.ifPresent((rabbit) -> subscriptions.forEach(rabbit::check));
		return store.open(subscriptions, wakeups);
	}

	@Override
	public void ping() {
		store.ping();
	}

	@Override
	public QueueStatus status(String queue, long countLimit) {
		QueueStatus status = store.status(queue, countLimit);
		if (backend != Backend.RABBITMQ) {
			return status;
		}
		Map<JobState, Long> counts = new EnumMap<>(status.counts());
		counts.keySet().retainAll(Set.of(JobState.READY, JobState.DEAD));
		return new QueueStatus(counts, status.paused(), null, status.consumed());
	}

	@Override
	public Set<JobState> listedStates() {
		return restrictions.map(RabbitRestrictions::listedStates).orElseGet(store::listedStates);
	}

	@Override
	public List<JobInfo> list(String queue, JobState state, int offset, int limit, int payloadBytes) {
		restrictions.ifPresent((rabbit) -> rabbit.checkListing(queue, state));
		return store.list(queue, state, offset, limit, payloadBytes);
	}

	@Override
	public void setPaused(String queue, boolean paused) {
		store.setPaused(queue, paused);
	}

	@Override
	public boolean retry(String queue, String id) {
		return store.retry(queue, id);
	}

	/** Reaches the queues and the states that the backend would. */
	private final class OwnQueuesScanner implements JobScanner {

		private final JobScanner scanner;

		private final Predicate<String> holds;

		OwnQueuesScanner(JobScanner scanner, Predicate<String> holds) {
			this.scanner = scanner;
			this.holds = holds;
		}

		@Override
		public Set<JobState> reachableStates() {
			return restrictions.map(RabbitRestrictions::listedStates).orElseGet(scanner::reachableStates);
		}

		@Override
		public Set<String> queuesWithJobs() {
			return scanner.queuesWithJobs().stream().filter(holds).collect(Collectors.toSet());
		}

		@Override
		public Instant now(String queue) {
			return scanner.now(queue);
		}

		@Override
		public ScanPage scan(String queue, JobFilter filter, @Nullable String cursor, int limit) {
			return scanner.scan(queue, filter, cursor, limit);
		}

		@Override
		public Changes change(String queue, JobAction action, Set<JobState> states, List<String> ids) {
			return scanner.change(queue, action, states, ids);
		}

	}

}
