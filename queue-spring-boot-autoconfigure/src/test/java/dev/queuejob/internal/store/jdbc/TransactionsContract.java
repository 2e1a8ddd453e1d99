package dev.queuejob.internal.store.jdbc;

import java.sql.Savepoint;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

import javax.sql.DataSource;

import dev.queuejob.CancelResult;
import dev.queuejob.JobInfo;
import dev.queuejob.JobQueue;
import dev.queuejob.JobState;
import dev.queuejob.internal.store.RetentionRule;
import dev.queuejob.internal.store.Trimmable;
import dev.queuejob.internal.support.JobIds;
import dev.queuejob.internal.support.Loop;
import dev.queuejob.testing.BackendTest;
import dev.queuejob.testing.Script;
import dev.queuejob.testing.SqlBackend;
import dev.queuejob.testing.TestNode;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.Assert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/** How the job table lives with the application's transactions and connection pool. */
abstract class TransactionsContract extends BackendTest {

	TransactionsContract(Supplier<SqlBackend> backends) {
		super(backends);
	}

	static TransactionTemplate transactions(TestNode node) {
		return new TransactionTemplate(node.bean(PlatformTransactionManager.class));
	}

	static List<String> ready(JobQueue<String> queue) {
		return queue.list(JobState.READY, 0, 100).stream().map((job) -> job.payload().replace("\"", "")).toList();
	}

	private TestNode nodeWith(boolean jpa, String... properties) {
		return jpa ? node(properties).beans(Jpa.class) : node(properties);
	}

	@ParameterizedTest(name = "jpa: {0}")
	@ValueSource(booleans = { false, true })
	void aJobRunsAfterItsCommitAndNeverAfterARollback(boolean jpa) {
		List<String> ran = new CopyOnWriteArrayList<>();
		TestNode node = nodeWith(jpa, "queue.worker.poll-interval=50ms")
			.beans(new Script.Handler((payload, job) -> ran.add(payload)))
			.start();
		JobQueue<String> queue = node.queue(name);
		transactions(node).executeWithoutResult((status) -> {
			queue.enqueue("rolled back");
			queue.enqueueAll(List.of("rolled", "back"));
			status.setRollbackOnly();
		});
		transactions(node).executeWithoutResult((status) -> {
			assertThat(queue.find(queue.enqueue("committed"))).isPresent();
			await().during(Duration.ofMillis(300)).until(ran::isEmpty);
		});
		awaitCount(queue, JobState.SUCCEEDED, 1);
		assertThat(ran).containsExactly("committed");
		assertThat(ready(queue)).isEmpty();
	}

	@Test
	void aRolledBackSavepointTakesItsJobAlongAndANewTransactionDoesNot() {
		TestNode node = node().start();
		JobQueue<String> queue = node.queue(name);
		TransactionTemplate separate = transactions(node);
		separate.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
		transactions(node).executeWithoutResult((status) -> {
			queue.enqueue("kept");
			Object savepoint = status.createSavepoint();
			queue.enqueue("undone");
			status.rollbackToSavepoint(savepoint);
		});
		transactions(node).executeWithoutResult((status) -> {
			separate.executeWithoutResult((inner) -> queue.enqueue("separate"));
			status.setRollbackOnly();
		});
		assertThat(ready(queue)).containsExactly("kept", "separate");
	}

	/**
	 * Spring is not told of such a savepoint, so no job can be held back for the commit.
	 */
	@ParameterizedTest(name = "jpa: {0}")
	@ValueSource(booleans = { false, true })
	void aSavepointThatIsSetOnTheConnectionTakesItsJobsAlong(boolean jpa) {
		TestNode node = nodeWith(jpa).start();
		JobQueue<String> queue = node.queue(name);
		ConnectionCallback<String> enqueues = (connection) -> {
			queue.enqueue("before");
			Savepoint savepoint = connection.setSavepoint();
			queue.enqueue("undone");
			queue.enqueue("undone too");
			connection.rollback(savepoint);
			return queue.enqueue("after");
		};
		transactions(node).execute((status) -> new JdbcTemplate(node.bean(DataSource.class)).execute(enqueues));
		assertThat(ready(queue)).containsExactly("before", "after");
	}

	@Test
	void aCallerWhoWaitsForALockedKeyHoldsUpNoOtherKey() throws Exception {
		TestNode node = node().start();
		JobQueue<String> queue = node.queue(name);
		FutureTask<String> waiting = new FutureTask<>(() -> queue.job("duplicate").uniqueKey("locked").enqueue());
		String holder = transactions(node).execute((status) -> {
			String id = queue.job("holder").uniqueKey("locked").enqueue();
			new Thread(waiting).start();
			await().during(Duration.ofMillis(100)).until(() -> !waiting.isDone());
			assertThat(CompletableFuture.supplyAsync(() -> queue.job("other").uniqueKey("free").enqueue()))
				.succeedsWithin(Duration.ofSeconds(30));
			return id;
		});
		assertThat(waiting.get(30, TimeUnit.SECONDS)).isEqualTo(holder);
		assertThat(ready(queue)).containsExactlyInAnyOrder("holder", "other");
	}

	@Test
	void followsATransactionOnAnotherDataSource() {
		TestNode node = node("spring.datasource.hikari.auto-commit=false").start();
		JobQueue<String> queue = node.queue(name);
		TransactionTemplate other = new TransactionTemplate(
				new DataSourceTransactionManager(closeLater(SqlBackend.h2()).dataSource()));
		for (boolean commit : List.of(true, false)) {
			other.executeWithoutResult((status) -> {
				node.bean(JdbcClient.class).sql("select 1").query(Integer.class).single();
				queue.enqueue("commit " + commit);
				if (!commit) {
					status.setRollbackOnly();
				}
			});
		}
		assertThat(ready(queue)).containsExactly("commit true");
	}

	@Test
	void openInViewCallersEnqueueWhileTheyHoldTheWholePool() throws Exception {
		// A pool that grows on demand can overlook one of several callers who come at
		// once.
		TestNode node = nodeWith(true, "spring.datasource.hikari.maximum-pool-size=5",
				"spring.datasource.hikari.minimum-idle=5", "spring.datasource.hikari.connection-timeout=5000")
			.start();
		JobQueue<String> queue = node.queue(name);
		EntityManagerFactory factory = node.bean(EntityManagerFactory.class);
		CyclicBarrier allHoldOne = new CyclicBarrier(3);
		race(3, () -> {
			try (EntityManager entities = factory.createEntityManager()) {
				TransactionSynchronizationManager.bindResource(factory, new EntityManagerHolder(entities));
				entities.createNativeQuery("select 1").getSingleResult();
				allHoldOne.await();
				queue.enqueue("a");
				return allHoldOne.await();
			}
			finally {
				TransactionSynchronizationManager.unbindResource(factory);
			}
		});
		assertThat(ready(queue)).hasSize(3);
	}

	@Test
	void leasesAreRenewedWhileHandlersHoldEveryPooledConnection() {
		List<String> ran = new CopyOnWriteArrayList<>();
		AtomicReference<TransactionTemplate> transactions = new AtomicReference<>();
		TestNode busy = worker((payload, job) -> transactions.get().executeWithoutResult((status) -> {
			ran.add(payload);
			Loop.pause(TimeUnit.MILLISECONDS.toNanos(1500));
		}), "spring.datasource.hikari.maximum-pool-size=4", "queue.defaults.concurrency=16", "queue.worker.lease=1s");
		transactions.set(transactions(busy));
		JobQueue<String> queue = producer();
		queue.enqueueAll(numbers(4));
		await().until(() -> !ran.isEmpty());
		worker((payload, job) -> ran.add("repeat"), "queue.worker.poll-interval=50ms");
		awaitCount(queue, JobState.SUCCEEDED, 4);
		assertThat(ran).containsExactlyInAnyOrderElementsOf(numbers(4));
	}

	@Test
	void duplicateKeysAbortNoTransaction() throws Exception {
		TestNode node = node("spring.datasource.hikari.maximum-pool-size=20").start();
		JobQueue<String> queue = node.queue(name);
		List<String> ids = race(16, () -> transactions(node).execute((status) -> {
			queue.counts();
			String id = queue.job("unique").uniqueKey("k").enqueue();
			queue.enqueue("other");
			return id;
		}));
		assertThat(Set.copyOf(ids)).hasSize(1);
		assertThat(ready(queue)).hasSize(17);
	}

	@Test
	void aCallerWhoWaitsForAKeyOnAReservedConnectionDoesNotHoldUpItsOwner() {
		TestNode node = node().start();
		JobQueue<String> queue = node.queue(name);
		String other = queue.enqueue("other");
		TransactionTemplate readOnly = transactions(node);
		readOnly.setReadOnly(true);
		CompletableFuture<?> waiter = transactions(node).execute((status) -> {
			queue.job("first").uniqueKey("k").enqueue();
			CompletableFuture<?> second = CompletableFuture
				.runAsync(() -> readOnly.execute((inner) -> queue.job("second").uniqueKey("k").enqueue()));
			await().during(Duration.ofMillis(300)).until(() -> !second.isDone());
			assertThat(queue.cancel(other)).isEqualTo(CancelResult.CANCELLED);
			return second;
		});
		assertThat(waiter).succeedsWithin(Duration.ofSeconds(30));
		assertThat(ready(queue)).containsExactly("first");
	}

	@Test
	void aLongTransactionThatReplacesATaggedJobLetsOthersBeAdded() {
		TestNode node = node().start();
		JobQueue<String> queue = node.queue(name);
		Duration hour = Duration.ofHours(1);
		String id = queue.job("old").replaceKey("k").tag("x").expireAfter(hour).enqueue();
		transactions(node).executeWithoutResult((status) -> {
			assertThat(queue.job("new").replaceKey("k").tag("y").expireAfter(hour).enqueue()).isEqualTo(id);
			assertThat(
					CompletableFuture.supplyAsync(() -> queue.job("other").tag("x", "y").expireAfter(hour).enqueue()))
				.succeedsWithin(Duration.ofSeconds(20));
		});
		assertThat(queue.find(id).orElseThrow().tags()).containsExactly("y");
	}

	@Test
	void aLongTransactionLocksNoRunningJob() {
		CountDownLatch finish = new CountDownLatch(1);
		TestNode node = worker((payload, job) -> finish.await(), "queue.worker.lease=1s");
		JobQueue<String> queue = node.queue(name);
		List<String> ids = List.of(queue.job("a").uniqueKey("unique").enqueue(),
				queue.job("b").replaceKey("replaced").enqueue(), queue.enqueue("c"));
		awaitCount(queue, JobState.RUNNING, 3);
		transactions(node).executeWithoutResult((status) -> {
			assertThat(queue.job("duplicate").uniqueKey("unique").enqueue()).isEqualTo(ids.get(0));
			queue.job("follower").replaceKey("replaced").enqueue();
			assertThat(queue.reprioritize(ids.get(2), 1)).isFalse();
			assertThat(queue.cancel(ids.get(2))).isEqualTo(CancelResult.STOP_REQUESTED);
			finish.countDown();
			awaitCount(queue, JobState.SUCCEEDED, 3);
		});
		awaitCount(queue, JobState.SUCCEEDED, 4);
	}

	@ParameterizedTest(name = "jpa: {0}")
	@ValueSource(booleans = { false, true })
	void aRunningJobIsCancelledAtTheCommit(boolean jpa) {
		TestNode node = nodeWith(jpa).beans(new Script.Handler((payload, job) -> Thread.sleep(60_000))).start();
		JobQueue<String> queue = node.queue(name);
		String id = queue.enqueue("a");
		awaitState(queue, id, JobState.RUNNING);
		transactions(node).executeWithoutResult((status) -> queue.cancel(id));
		awaitState(queue, id, JobState.CANCELLED);
	}

	@Test
	void aJobThatIsPutOffWhileItsTurnComesNeitherRunsEarlyNorHoldsUpOthers() {
		CountDownLatch finish = new CountDownLatch(1);
		TestNode node = worker((payload, job) -> finish.await(), "queue.worker.poll-interval=50ms");
		JobQueue<String> queue = node.queue(name);
		awaitState(queue, queue.job("first").orderKey("k").enqueue(), JobState.RUNNING);
		String second = queue.job("second").orderKey("k").enqueue();
		transactions(node).executeWithoutResult((status) -> {
			queue.reschedule(second, Instant.now().plusSeconds(3600));
			finish.countDown();
			awaitCount(queue, JobState.SUCCEEDED, 1);
			CompletableFuture.runAsync(() -> queue.job("other").orderKey("other").enqueue()).join();
			awaitCount(queue, JobState.SUCCEEDED, 2);
		});
		await().during(Duration.ofMillis(300))
			.until(() -> queue.find(second).orElseThrow().state() == JobState.SCHEDULED);
		queue.reschedule(second, Instant.now());
		awaitState(queue, second, JobState.SUCCEEDED);
	}

	@Test
	void aSnapshotOlderThanAKeyAbortsNothing() {
		TestNode node = node(((SqlBackend) backend()).strictSnapshots()).start();
		JobQueue<String> queue = node.queue(name);
		transactions(node).executeWithoutResult((status) -> {
			queue.counts();
			String id = CompletableFuture.supplyAsync(() -> queue.job("old").replaceKey("k").enqueue()).join();
			assertThat(queue.job("new").replaceKey("k").enqueue()).isEqualTo(id);
		});
		assertThat(queue.findByKey("k")).map(JobInfo::payload).contains("\"new\"");
	}

	@Test
	void reachingForAFinishedJobInATransactionBlocksNoEnqueue() {
		TestNode node = worker((payload, job) -> job.id());
		JobQueue<String> queue = node.queue(name);
		String plain = queue.enqueue("plain");
		queue.job("keyed").uniqueKey("k").enqueue();
		awaitCount(queue, JobState.SUCCEEDED, 2);
		transactions(node).executeWithoutResult((status) -> {
			assertThat(queue.cancel(plain)).isEqualTo(CancelResult.ALREADY_FINISHED);
			assertThat(queue.cancel(JobIds.next())).isEqualTo(CancelResult.NOT_FOUND);
			queue.job("again").uniqueKey("k").enqueue();
			assertThat(CompletableFuture.supplyAsync(() -> queue.enqueue("other")))
				.succeedsWithin(Duration.ofSeconds(20));
		});
	}

	/** A cancel in a transaction locks a running job if a worker claims it meanwhile. */
	@Test
	void aLockOnARunningJobHoldsUpNoOtherResult() {
		CountDownLatch locked = new CountDownLatch(1);
		TestNode node = worker((payload, job) -> locked.await());
		JobQueue<String> queue = node.queue(name);
		String held = queue.enqueue("held");
		awaitState(queue, held, JobState.RUNNING);
		transactions(node).executeWithoutResult((status) -> {
			node.bean(JdbcClient.class)
				.sql("select 1 from queue_job where id = '" + held + "' for update")
				.query()
				.singleValue();
			locked.countDown();
			assertThat(CompletableFuture.runAsync(() -> {
				awaitState(queue, queue.enqueue("next"), JobState.SUCCEEDED);
				awaitState(queue, queue.enqueue("last"), JobState.SUCCEEDED);
			})).succeedsWithin(Duration.ofSeconds(9));
		});
		awaitState(queue, held, JobState.SUCCEEDED);
	}

	@Test
	void aKeyWhoseTakeOverIsRolledBackIsStillTrimmed() {
		TestNode node = node("queue.namespace=" + name).start();
		JobQueue<String> queue = node.queue(name);
		Runnable trim = () -> ((Trimmable) node.store(name)).trim(name, new RetentionRule(Duration.ZERO, 0, null));
		queue.cancel(queue.job("old").uniqueKey("k").enqueue());
		JdbcClient jdbc = node.bean(JdbcClient.class);
		transactions(node).executeWithoutResult((status) -> {
			jdbc.sql("select job_id from " + name + "_key for update").query().listOfRows();
			trim.run();
			status.setRollbackOnly();
		});
		trim.run();
		assertThat(jdbc.sql("select job_id from " + name + "_key").query().listOfRows()).isEmpty();
	}

	@Test
	void aRollbackUndoesACancellation() {
		TestNode node = node().start();
		JobQueue<String> queue = node.queue(name);
		String id = queue.enqueue("a");
		transactions(node).executeWithoutResult((status) -> {
			assertThat(queue.cancel(id)).isEqualTo(CancelResult.CANCELLED);
			status.setRollbackOnly();
		});
		assertThat(ready(queue)).containsExactly("a");
	}

	@Test
	void pollingMakesNoProducerADeadlockVictim() throws Exception {
		LongAdder succeeded = new LongAdder();
		for (int i = 0; i < 4; i++) {
			worker((payload, job) -> {
				Assert.state(job.attempt() > 1 || !payload.endsWith("7"), "failing once");
				succeeded.increment();
			}, "queue.worker.poll-interval=20ms", "queue.defaults.retention.max-jobs=5");
		}
		TestNode node = node().start();
		JobQueue<String> queue = node.queue(name);
		race(8, () -> numbers(60).stream().map((number) -> transactions(node).execute((status) -> {
			queue.enqueue(number);
			return queue.job(number).uniqueKey(JobIds.next()).orderKey(number).enqueue();
		})).toList());
		await().until(() -> succeeded.sum() == 8 * 60 * 2);
	}

	@ParameterizedTest(name = "jpa: {0}")
	@ValueSource(booleans = { false, true })
	void aTransactionalHandlerCommitsItsWritesWithItsJob(boolean jpa) {
		JdbcClient jdbc = Tally.createTable((SqlBackend) backend(), name);
		TestNode node = nodeWith(jpa, "queue.worker.lease=500ms").beans(Tally.class).start();
		JobQueue<String> queue = node.queue(name);
		queue.enqueueAll(List.of("plain", Tally.FAILS_ONCE, Tally.SLOW));
		awaitCount(queue, JobState.SUCCEEDED, 3);
		assertThat(Tally.read(jdbc, name)).isEqualTo(3);
		assertThat(ready(node.queue(name + "-next"))).containsExactlyInAnyOrder("plain", Tally.FAILS_ONCE, Tally.SLOW);
	}

	@Configuration(proxyBeanMethods = false)
	static class Jpa {

		@Bean
		LocalContainerEntityManagerFactoryBean entityManagerFactory(DataSource dataSource) {
			LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
			factory.setDataSource(dataSource);
			factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
			factory.setManagedTypes(PersistenceManagedTypes.of());
			return factory;
		}

		@Bean
		@Primary
		JpaTransactionManager transactionManager(EntityManagerFactory factory) {
			return new JpaTransactionManager(factory);
		}

	}

}
