package dev.queuejob.internal.store.redis;

import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import dev.queuejob.CancelResult;
import dev.queuejob.JobInfo;
import dev.queuejob.JobProgress;
import dev.queuejob.JobState;
import dev.queuejob.internal.store.Abilities;
import dev.queuejob.internal.store.ConcurrencyOverrides;
import dev.queuejob.internal.store.ConsumerRegistry;
import dev.queuejob.internal.store.Delivery;
import dev.queuejob.internal.store.HealthDetails;
import dev.queuejob.internal.store.JobAction;
import dev.queuejob.internal.store.JobFeed;
import dev.queuejob.internal.store.KeyedBatchStore;
import dev.queuejob.internal.store.NewJob;
import dev.queuejob.internal.store.QueueStatus;
import dev.queuejob.internal.store.RelayTarget;
import dev.queuejob.internal.store.RetentionRule;
import dev.queuejob.internal.store.Signal;
import dev.queuejob.internal.store.Subscription;
import dev.queuejob.internal.store.TenantDirectory;
import dev.queuejob.internal.store.TenantDirectory.Backlog;
import dev.queuejob.internal.store.Wakeups;
import dev.queuejob.internal.support.Micros;
import dev.queuejob.internal.support.QueueSetupException;
import dev.queuejob.internal.support.Text;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import org.springframework.dao.DataAccessException;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** Jobs in Redis or Valkey: standalone, behind Sentinel, or in a cluster. */
public final class RedisJobStore implements KeyedBatchStore, RelayTarget, ConsumerRegistry, ConcurrencyOverrides,
		TenantDirectory, HealthDetails, AutoCloseable {

	static final String BACKEND = "redis";

	private static final Logger logger = LoggerFactory.getLogger(RedisJobStore.class);

	private static final Script STATUS = new Script("status");

	private static final Script HOLDER = new Script("holder");

	private static final Script ALIAS = new Script("alias");

	private static final Script CONTROL = new Script("control");

	private final Client client;

	private final Abilities abilities;

	private final Keyspace keyspace;

	/**
	 * Checks the server now, or at first contact if it is out of reach.
	 * @param configuredTimeout the value of {@code spring.data.redis.timeout}, if set
	 * @param checksEviction whether to refuse a server that may evict jobs
	 * @throws QueueSetupException if it may evict jobs or holds them in a newer format
	 */
	public RedisJobStore(RedisConnectionFactory factory, String namespace, @Nullable Duration configuredTimeout,
			boolean checksEviction) {
		this.client = Client.like(factory, configuredTimeout);
		this.keyspace = new Keyspace(client, namespace, checksEviction);
		this.abilities = Abilities.of(this, new RedisScanner(keyspace), new RedisRecords(keyspace),
				new RedisJournal(keyspace), new RedisWatches(keyspace), new RedisWorkers(keyspace));
		try {
			keyspace.verification().verifyReachable();
		}
		catch (QueueSetupException ex) {
			close();
			throw ex;
		}
		catch (DataAccessException ex) {
			logger.warn("Redis is out of reach, and will be tried again: {}",
					Text.line(ex.getMostSpecificCause().toString(), 500));
		}
	}

	@Override
	public Abilities abilities() {
		return abilities;
	}

	@Override
	public String backend() {
		return BACKEND;
	}

	@Override
	public void check(NewJob job) {
		// Redis can honour everything that a job can ask for.
	}

	/** A job whose id has been enqueued before adds nothing and replaces nothing. */
	@Override
	public List<String> enqueue(List<NewJob> jobs) {
		return new Enqueues(keyspace).add(jobs, false, Map.of());
	}

	@Override
	public Map<String, String> enqueueWithoutWaiting(List<NewJob> jobs) {
		List<String> ids = enqueue(jobs);
		return IntStream.range(0, jobs.size()).boxed().collect(Collectors.toMap((i) -> jobs.get(i).id(), ids::get));
	}

	@Override
	public List<String> enqueueDeferred(List<NewJob> jobs) {
		return new Enqueues(keyspace).add(jobs, true, Map.of());
	}

	@Override
	public void relay(List<NewJob> jobs, Map<String, Instant> enqueuedAt) {
		new Enqueues(keyspace).add(jobs, true, enqueuedAt);
	}

	@Override
	public boolean relayEntry(String entryId, Instant enqueuedAt, String queue, String jobId, String prefix,
			byte[] value) {
		return new RedisJournal(keyspace).appendOnce(entryId, enqueuedAt, queue, jobId, prefix, value);
	}

	@Override
	public List<String> resolveAliases(String queue, List<String> aliases) {
		Arguments arguments = new Arguments();
		aliases.forEach(arguments::text);
		Reply ids = keyspace.run(ALIAS, queue, arguments);
		return IntStream.range(0, ids.size()).filter(ids::has).mapToObj(ids::text).toList();
	}

	@Override
	public JobFeed open(List<Subscription> subscriptions, Wakeups wakeups) {
		return new RedisFeed(keyspace, subscriptions, wakeups);
	}

	@Override
	public QueueStatus status(String queue, long countLimit) {
		Reply status = keyspace.run(STATUS, queue, new Arguments());
		Map<JobState, Long> counts = new EnumMap<>(JobState.class);
		JobState[] states = JobState.values();
		for (int i = 0; i < states.length; i++) {
			counts.put(states[i], status.array(3).number(i));
		}
		List<Backlog> backlogs = status.flag(4) ? new TenantBacklogs(keyspace, queue).read() : List.of();
		return new QueueStatus(counts, status.flag(1), Backlog.longestWait(backlogs, Micros.duration(status.number(2))),
				new RedisConsumerRegistry(keyspace).isConsumed(queue),
				status.has(5) ? Integer.valueOf(status.text(5)) : null);
	}

	@Override
	public void announce(Set<String> queues, Duration validFor) {
		new RedisConsumerRegistry(keyspace).announce(queues, validFor);
	}

	@Override
	public Set<String> queueNames() {
		return new RedisConsumerRegistry(keyspace).names();
	}

	@Override
	public void ping() {
		keyspace.verification().verifyAll();
	}

	@Override
	public List<JobInfo> list(String queue, JobState state, int offset, int limit, int payloadBytes) {
		// Due jobs take their places among the ready ones first.
		if (state == JobState.READY) {
			QueuePoll.promoteAll(keyspace, queue);
		}
		return new Listing(keyspace, queue).list(state, offset, limit, payloadBytes);
	}

	@Override
	public Optional<JobInfo> find(String queue, String id) {
		return new Listing(keyspace, queue).find(id);
	}

	@Override
	public Optional<String> holderOf(String queue, String key) {
		return Optional.ofNullable(keyspace.run(HOLDER, queue, new Arguments().text(key)).textIfAny(0));
	}

	@Override
	public CancelResult cancel(String queue, String id) {
		return new JobChanges(keyspace, queue).cancel(id);
	}

	@Override
	public boolean reprioritize(String queue, String id, int priority) {
		return new JobChanges(keyspace, queue).amend(id, priority, null);
	}

	@Override
	public boolean reschedule(String queue, String id, Instant dueAt) {
		return new JobChanges(keyspace, queue).amend(id, null, dueAt);
	}

	@Override
	public boolean retry(String queue, String id) {
		return !new JobChanges(keyspace, queue).apply(JobAction.RETRY, JobAction.RETRY.states(), List.of(id)).isEmpty();
	}

	@Override
	public void setPaused(String queue, boolean paused) {
		changeSetting(queue, "paused", paused ? 1 : null);
	}

	@Override
	public void setConcurrency(String queue, @Nullable Integer concurrency) {
		changeSetting(queue, "concurrency", concurrency);
	}

	private void changeSetting(String queue, String name, @Nullable Integer value) {
		keyspace.run(CONTROL, queue, new Arguments().text(name).number(value));
		keyspace.signals().send(Signal.changed(queue));
	}

	@Override
	public void setTenantPaused(String queue, String tenant, boolean paused) {
		new TenantBacklogs(keyspace, queue).setPaused(tenant, paused);
	}

	@Override
	public List<String> pausedTenants(String queue) {
		return new TenantBacklogs(keyspace, queue).paused();
	}

	@Override
	public List<Backlog> backlogs(String queue, int countLimit) {
		return new TenantBacklogs(keyspace, queue).read();
	}

	@Override
	public Optional<String> tenantOf(String queue, Backlog backlog) {
		return new TenantBacklogs(keyspace, queue).tenantOf(backlog);
	}

	@Override
	public void saveProgress(Map<Delivery, JobProgress> progress) {
		new Leases(keyspace).saveProgress(progress);
	}

	@Override
	public void trim(String queue, RetentionRule retention) {
		new HistoryTrimmer(keyspace).trim(queue, retention);
	}

	@Override
	public Map<String, Object> healthDetails() {
		return Map.of("persistence", Persistence.weakestOf(client.masters()).toString());
	}

	@Override
	public void close() {
		keyspace.close();
		client.close();
	}

}
