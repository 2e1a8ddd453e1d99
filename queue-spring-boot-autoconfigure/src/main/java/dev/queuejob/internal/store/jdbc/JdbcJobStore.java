package dev.queuejob.internal.store.jdbc;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

import dev.queuejob.CancelResult;
import dev.queuejob.JobInfo;
import dev.queuejob.JobProgress;
import dev.queuejob.JobState;
import dev.queuejob.internal.store.Abilities;
import dev.queuejob.internal.store.ConcurrencyOverrides;
import dev.queuejob.internal.store.ConsumerRegistry;
import dev.queuejob.internal.store.Delivery;
import dev.queuejob.internal.store.JobFeed;
import dev.queuejob.internal.store.KeyedBatchStore;
import dev.queuejob.internal.store.NewJob;
import dev.queuejob.internal.store.OutboxStore;
import dev.queuejob.internal.store.QueueStatus;
import dev.queuejob.internal.store.RetentionRule;
import dev.queuejob.internal.store.Settlement;
import dev.queuejob.internal.store.Signal;
import dev.queuejob.internal.store.Signals;
import dev.queuejob.internal.store.Subscription;
import dev.queuejob.internal.store.TenantDirectory;
import dev.queuejob.internal.store.TenantDirectory.Backlog;
import dev.queuejob.internal.store.TenantRotation;
import dev.queuejob.internal.store.Wakeups;
import dev.queuejob.internal.support.JobIds;
import dev.queuejob.internal.support.Limits;
import org.jspecify.annotations.Nullable;

import org.springframework.dao.DuplicateKeyException;

/** Jobs in a table of the application's database. */
public final class JdbcJobStore
		implements OutboxStore, ConsumerRegistry, ConcurrencyOverrides, TenantDirectory, AutoCloseable {

	private final Database database;

	private final boolean notifies;

	private final Signals signals;

	private final Abilities abilities;

	private final OrderKeyScheduler orderKeys;

	private @Nullable Notifications notifications;

	private final Map<String, JdbcFeed> feedOfQueue = new ConcurrentHashMap<>();

	/** They outlast the feeds, of which the test kit opens one for each run. */
	private final Map<String, TenantRotation> rotations = new ConcurrentHashMap<>();

	/** Uses a database whose {@link Schema} is in place. */
	public JdbcJobStore(Database database) {
		this.database = database;
		this.notifies = database.dialect() == Dialect.POSTGRESQL && Notifications.arePossible(database);
		this.signals = new Signals(backend(), notifies ? this::notifyOthers : null);
		this.orderKeys = new OrderKeyScheduler(database, signals);
		// Only PostgreSQL can take many keys in one statement.
		KeyedBatchStore keyedBatches = (database.dialect() == Dialect.POSTGRESQL) ? this::enqueueWithoutWaiting : null;
		this.abilities = Abilities.of(this, new JdbcScanner(database, signals, orderKeys),
				new JdbcRecords(database, signals), new JdbcJournal(database, signals),
				new JdbcWatches(database, signals), new JdbcWorkers(database), keyedBatches);
		database.reserved().followPrimary((connection) -> ping(database.session(connection)));
	}

	private static int ping(SqlSession sql) {
		return sql.update("ping", sql.parameters());
	}

	private void notifyOthers(String message) {
		database.reserved().use((connection) -> {
			SqlSession sql = database.session(connection);
			return sql.update("notify", sql.parameters().with("message", message));
		});
	}

	@Override
	public Abilities abilities() {
		return abilities;
	}

	@Override
	public String backend() {
		return "jpa";
	}

	@Override
	public void check(NewJob job) {
		// The table can honour everything that a job can ask for.
	}

	@Override
	public List<String> enqueue(List<NewJob> jobs) {
		List<String> ids = database.write(Inserts.takesLocks(jobs), (sql) -> new Inserts(database, sql).insert(jobs));
		Set<Signal> news = signalsOf(jobs);
		database.whenCommitted(() -> news.forEach(signals::send));
		return ids;
	}

	private Map<String, String> enqueueWithoutWaiting(List<NewJob> jobs) {
		Map<String, String> ids = database.writeUnlessLocked((sql) -> new Inserts(database, sql).insertTogether(jobs))
			.orElse(Map.of());
		signalsOf(jobs.stream().filter((job) -> ids.containsKey(job.id())).toList()).forEach(signals::send);
		return ids;
	}

	@Override
	public List<String> enqueueDeferred(List<NewJob> jobs) {
		Function<SqlSession, List<String>> insert = (sql) -> new Inserts(database, sql).insertOnce(jobs);
		boolean takesLocks = Inserts.takesLocks(jobs);
		// A large fan-out would keep the reserved connections from running its children.
		boolean fansOut = !takesLocks && jobs.size() >= Limits.MAX_BATCH && jobs.get(0).watcher() != null;
		Supplier<List<String>> write = () -> fansOut ? database.writeInBulk(insert)
				: database.writeApart(takesLocks, insert);
		List<String> ids;
		try {
			ids = write.get();
		}
		catch (DuplicateKeyException ex) {
			// An earlier write of these jobs was still under way, and has now committed.
			ids = write.get();
		}
		signalsOf(jobs).forEach(signals::send);
		return ids;
	}

	private static Set<Signal> signalsOf(List<NewJob> jobs) {
		return jobs.stream().map(Signal::of).collect(Collectors.toSet());
	}

	@Override
	public List<String> resolveAliases(String queue, List<String> aliases) {
		List<String> ids = aliases.stream().filter(JobIds::isWellFormed).toList();
		return ids.isEmpty() ? ids
				: database.read((sql) -> sql.query("resolve-aliases", sql.parameters().ids(ids), SqlSession.ID));
	}

	/** Returns the wake-ups that every store in this database shares. */
	public Signals signals() {
		return signals;
	}

	@Override
	public void wakeOnlyThisNodeFor(String queue) {
		signals.keepLocal(queue);
	}

	/** Starts to hear other nodes' wake-ups. */
	public synchronized void prepareForWorker() {
		if (notifies && notifications == null) {
			notifications = new Notifications(database, signals);
		}
	}

	@Override
	public JobFeed open(List<Subscription> subscriptions, Wakeups wakeups) {
		prepareForWorker();
		JdbcFeed feed = new JdbcFeed(database, signals, orderKeys, this::rotation, subscriptions, wakeups);
		subscriptions.forEach((subscription) -> feedOfQueue.put(subscription.queue(), feed));
		return feed;
	}

	/** Makes every queue's next round begin with its first tenant, between two tests. */
	public void resetTurns() {
		rotations.clear();
	}

	private TenantRotation rotation(String queue) {
		return rotations.computeIfAbsent(queue, (name) -> new TenantRotation(database.hasTestClock()));
	}

	@Override
	public boolean joinsCurrentTransaction() {
		return database.hasCallerTransaction();
	}

	@Override
	public boolean completeInTransaction(List<Settlement> successes) {
		List<Delivery> deliveries = successes.stream().map(Settlement::delivery).toList();
		JdbcFeed feed = Objects.requireNonNull(feedOfQueue.get(deliveries.get(0).queue()));
		database.whenCommitted(() -> deliveries.forEach((delivery) -> feed.letGo(delivery, false)));
		return database.endTransactionWith((sql) -> new TransitionWriter(sql, signals).succeedInTransaction(successes));
	}

	@Override
	public void ping() {
		database.onOwn(JdbcJobStore::ping);
	}

	@Override
	public QueueStatus status(String queue, long countLimit) {
		return database.read((sql) -> new StatusQuery(sql, queue).take(countLimit));
	}

	@Override
	public void announce(Set<String> queues, Duration validFor) {
		database.onOwn((sql) -> QueueControl.announce(sql, queues, validFor));
	}

	@Override
	public Set<String> queueNames() {
		return Set.copyOf(database
			.read((sql) -> sql.query("queue-names", sql.parameters(), (row, number) -> row.getString("queue"))));
	}

	@Override
	public List<JobInfo> list(String queue, JobState state, int offset, int limit, int payloadBytes) {
		return database.read((sql) -> new JobReader(sql, queue, payloadBytes).list(state, offset, limit));
	}

	@Override
	public Optional<JobInfo> find(String queue, String id) {
		return entry(queue, id).map(Entry::job);
	}

	@Override
	public Optional<Entry> entry(String queue, String id) {
		if (!JobIds.isWellFormed(id)) {
			return Optional.empty();
		}
		return database.read((sql) -> new JobReader(sql, queue, WHOLE_PAYLOAD).find(id))
			.map((job) -> new Entry(job.info(), job.headers()));
	}

	/** Enqueues ask this, so it takes its connection the way that they do. */
	@Override
	public Optional<String> lastInLine(String queue, String orderKey) {
		return database.write(false, (sql) -> sql.first("last-in-line",
				sql.parameters().queue(queue).key("orderKey", orderKey), SqlSession.ID));
	}

	@Override
	public Optional<String> holderOf(String queue, String key) {
		return database
			.read((sql) -> sql.first("holder-of-key", sql.parameters().queue(queue).key("key", key), SqlSession.ID));
	}

	@Override
	public CancelResult cancel(String queue, String id) {
		CancelResult result = new JobChanges(database, signals, queue, id).cancel();
		return (result == CancelResult.NOT_FOUND && find(queue, id).isPresent()) ? CancelResult.ALREADY_FINISHED
				: result;
	}

	@Override
	public boolean reprioritize(String queue, String id, int priority) {
		return new JobChanges(database, signals, queue, id).reprioritize(priority);
	}

	@Override
	public boolean reschedule(String queue, String id, Instant dueAt) {
		return new JobChanges(database, signals, queue, id).reschedule(dueAt);
	}

	@Override
	public boolean retry(String queue, String id) {
		return new JobChanges(database, signals, queue, id).retry();
	}

	@Override
	public void setPaused(String queue, boolean paused) {
		control(queue, "set-paused", paused);
	}

	@Override
	public void setConcurrency(String queue, @Nullable Integer concurrency) {
		control(queue, "set-concurrency", concurrency);
	}

	private void control(String queue, String statement, @Nullable Object value) {
		database.onOwn((sql) -> {
			QueueControl.register(sql, queue);
			return sql.update(statement, sql.parameters().queue(queue).with("value", value));
		});
		signals.send(Signal.changed(queue));
	}

	@Override
	public void setTenantPaused(String queue, String tenant, boolean paused) {
		database.onOwn((sql) -> new TenantBacklogs(sql, queue).setPaused(tenant, paused));
		signals.send(Signal.changed(queue));
	}

	@Override
	public List<String> pausedTenants(String queue) {
		return database.read((sql) -> new TenantBacklogs(sql, queue).paused());
	}

	@Override
	public List<Backlog> backlogs(String queue, int countLimit) {
		return database.read((sql) -> new TenantBacklogs(sql, queue).read(countLimit));
	}

	@Override
	public Optional<String> tenantOf(String queue, Backlog backlog) {
		return database.read((sql) -> new TenantBacklogs(sql, queue).tenantOf(backlog));
	}

	@Override
	public void saveProgress(Map<Delivery, JobProgress> progress) {
		database.onOwn((sql) -> new Leases(sql).saveProgress(progress));
	}

	@Override
	public void trim(String queue, RetentionRule retention) {
		new FinishedJobDeleter(database, queue).trim(retention);
		database.onOwn((sql) -> TenantAllowances.deleteIdleWindows(sql, queue));
	}

	@Override
	public synchronized void close() {
		signals.close();
		if (notifications != null) {
			notifications.close();
		}
	}

}
