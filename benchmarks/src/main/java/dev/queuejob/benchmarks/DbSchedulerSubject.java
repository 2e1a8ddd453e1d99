package dev.queuejob.benchmarks;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;

import javax.sql.DataSource;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerBuilder;
import com.github.kagkarlsson.scheduler.SchedulerClient;
import com.github.kagkarlsson.scheduler.SchedulerClient.ScheduleOptions;
import com.github.kagkarlsson.scheduler.jdbc.AutodetectJdbcCustomization;
import com.github.kagkarlsson.scheduler.logging.LogLevel;
import com.github.kagkarlsson.scheduler.serializer.Serializer;
import com.github.kagkarlsson.scheduler.task.FailureHandler;
import com.github.kagkarlsson.scheduler.task.SchedulableInstance;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.zaxxer.hikari.HikariDataSource;
import dev.queuejob.benchmarks.JobTemplate.KeyKind;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.support.JdbcTransactionManager;

/** db-scheduler with its recommended indexes, tuned for throughput. */
final class DbSchedulerSubject implements Subject {

	private final SqlSandbox sandbox;

	private final boolean locksAndFetches;

	private final DataSource pool;

	private final Workload workload;

	private final Duration pollingInterval;

	/** One for each of the workload's queues. */
	private final List<Task<?>> tasks;

	private final SchedulerClient client;

	private final SchedulerClient clientInTransaction;

	private final AtomicLong ids = new AtomicLong();

	private volatile Consumer<Payload> handler = (payload) -> {
	};

	private @Nullable Scheduler scheduler;

	DbSchedulerSubject(SqlSandbox sandbox) {
		this(sandbox, sandbox.isPostgresql());
	}

	DbSchedulerSubject(SqlSandbox sandbox, boolean locksAndFetches) {
		this(sandbox, locksAndFetches, sandbox.pool(), Workload.plain(), Duration.ofSeconds(1));
	}

	private DbSchedulerSubject(SqlSandbox sandbox, boolean locksAndFetches, DataSource pool, Workload workload,
			Duration pollingInterval) {
		this.sandbox = sandbox;
		this.locksAndFetches = locksAndFetches;
		this.pool = pool;
		this.workload = workload;
		this.pollingInterval = pollingInterval;
		createTable();
		this.tasks = IntStream.range(0, workload.queues())
			.<Task<?>>mapToObj((queue) -> Tasks.oneTime(QueueHandlers.name(queue), Payload.class)
				.onFailure(new FailureHandler.OnFailureRetryLater<>(Duration.ofMillis(workload.backoffMillis())))
				.execute((instance, context) -> handler.accept(instance.getData())))
			.toList();
		this.client = client(pool);
		this.clientInTransaction = client(new TransactionAwareDataSourceProxy(pool));
	}

	/** For jobs that arrive or fall due while it runs, which it finds only by polling. */
	static DbSchedulerSubject pollingOften(SqlSandbox sandbox, Workload workload) {
		return new DbSchedulerSubject(sandbox, sandbox.isPostgresql() || SqlSandbox.MYSQL_SERVER.equals("mysql"),
				sandbox.pool(), workload, Duration.ofMillis(20));
	}

	/** For enqueues in an application's transactions. */
	static DbSchedulerSubject sharing(DataSource pool, SqlSandbox sandbox) {
		return new DbSchedulerSubject(sandbox, sandbox.isPostgresql(), new TransactionAwareDataSourceProxy(pool),
				Workload.plain(), Duration.ofSeconds(1));
	}

	private SchedulerClient client(DataSource dataSource) {
		return SchedulerClient.Builder.create(dataSource, tasks)
			.serializer(new Json())
			.jdbcCustomization(new AutodetectJdbcCustomization(dataSource, !sandbox.isPostgresql()))
			.build();
	}

	private void createTable() {
		if (sandbox.tables().contains("scheduled_tasks")) {
			return;
		}
		String time = sandbox.isPostgresql() ? "timestamptz" : "timestamp(6) null";
		sandbox.execute(String.format("""
				create table scheduled_tasks (task_name %1$s not null, task_instance %1$s not null, task_data %2$s,
				  execution_time %3$s, picked boolean not null, picked_by %1$s, last_success %3$s, last_failure %3$s,
				  consecutive_failures int, last_heartbeat %3$s, version bigint not null, priority smallint,
				  primary key (task_name, task_instance))""", sandbox.isPostgresql() ? "text" : "varchar(100)",
				sandbox.isPostgresql() ? "bytea" : "blob", time));
		sandbox.execute("create index by_time on scheduled_tasks (execution_time)");
		sandbox.execute("create index by_heartbeat on scheduled_tasks (last_heartbeat)");
		sandbox.execute("create index by_priority on scheduled_tasks (priority desc, execution_time asc)");
	}

	@Override
	public Sandbox sandbox() {
		return sandbox;
	}

	@Override
	public void enqueue(Payload payload) {
		if (workload.template(payload.number()).transactional) {
			Purchase.insert(new JdbcTransactionManager(pool), payload.number(),
					() -> schedule(clientInTransaction, payload));
		}
		else {
			schedule(client, payload);
		}
	}

	private void schedule(SchedulerClient client, Payload payload) {
		if (workload.template(payload.number()).keyKind == KeyKind.REPLACE) {
			client.schedule(instance(payload), ScheduleOptions.WHEN_EXISTS_RESCHEDULE);
		}
		else {
			client.scheduleIfNotExists(instance(payload));
		}
	}

	@Override
	public void enqueueAll(List<Payload> payloads) {
		client.scheduleBatch(payloads.stream().<SchedulableInstance<?>>map(this::instance).toList());
	}

	/** A unique or replace key is the instance's id. It has nothing for an order key. */
	private SchedulableInstance<Payload> instance(Payload payload) {
		JobTemplate template = workload.template(payload.number());
		String id = (template.keyKind == KeyKind.UNIQUE || template.keyKind == KeyKind.REPLACE)
				? template.keyOf(payload) : Long.toString(ids.incrementAndGet());
		return SchedulableInstance.of(new TaskInstance<>(tasks.get(template.queue).getName(), id, payload),
				Instant.now().plusMillis(template.delayMillis));
	}

	long stored() {
		return JdbcClient.create(pool).sql("select count(*) from scheduled_tasks").query(Long.class).single();
	}

	@Override
	public void startWorkers(Consumer<Payload> handler) {
		this.handler = handler;
		SchedulerBuilder builder = Scheduler.create(pool, tasks)
			.threads(WORKERS)
			.serializer(new Json())
			.failureLogging(LogLevel.OFF, false)
			.pollingInterval(pollingInterval);
		if (locksAndFetches) {
			builder.pollUsingLockAndFetch(4.0, 20.0);
		}
		scheduler = (sandbox.isPostgresql() ? builder : builder.alwaysPersistTimestampInUTC()).build();
		scheduler.start();
	}

	@Override
	public void stopWorkers() {
		if (scheduler != null) {
			scheduler.stop();
			scheduler = null;
		}
	}

	@Override
	public boolean hasUnfinished() {
		return JdbcClient.create(pool)
			.sql("select 1 from scheduled_tasks limit 1")
			.query(Integer.class)
			.optional()
			.isPresent();
	}

	@Override
	public void close() {
		stopWorkers();
		if (pool instanceof HikariDataSource own) {
			own.close();
		}
	}

	private static final class Json implements Serializer {

		@Override
		public byte[] serialize(Object data) {
			return JsonMapper.shared().writeValueAsBytes(data);
		}

		@Override
		public <T> T deserialize(Class<T> type, byte[] bytes) {
			return JsonMapper.shared().readValue(bytes, type);
		}

	}

}
