package dev.queuejob.internal.store.jdbc;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;

import dev.queuejob.JobQueue;
import dev.queuejob.JobState;
import dev.queuejob.JobTimers;
import dev.queuejob.QueueJob;
import dev.queuejob.TimerSchedule;
import dev.queuejob.internal.store.RetentionRule;
import dev.queuejob.testing.BackendTest;
import dev.queuejob.testing.SqlBackend;
import dev.queuejob.testing.TestNode;
import org.junit.jupiter.api.Test;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/** Wake-ups and query plans, which only PostgreSQL has trouble or luck with. */
class PostgresqlSpecificsTests extends BackendTest {

	PostgresqlSpecificsTests() {
		super(SqlBackend::postgresql);
	}

	private JdbcClient jdbc() {
		return ((SqlBackend) backend()).jdbc();
	}

	@Test
	void anotherNodesJobsNeedNoPollEvenAfterTheConnectionsAreCut() {
		String application = "spring.datasource.hikari.data-source-properties.ApplicationName=" + name;
		worker((payload, job) -> job.id(), "queue.worker.poll-interval=1h", application);
		JobQueue<String> queue = producer();
		awaitState(queue, queue.enqueue("a"), JobState.SUCCEEDED);
		awaitState(queue, queue.job("b").delay(Duration.ofMillis(100)).enqueue(), JobState.SUCCEEDED);
		jdbc().sql("select pg_terminate_backend(pid, 5000) from pg_stat_activity where application_name = ?")
			.param(name)
			.query()
			.listOfRows();
		awaitState(queue, queue.enqueue("c"), JobState.SUCCEEDED);
	}

	@Test
	void aTableThatWasEmptyWhenAnalyzedIsNeverScanned() {
		String namespace = "queue.namespace=" + name;
		producer(namespace);
		jdbc().sql("alter table " + name + "_job set (autovacuum_enabled = false)").update();
		jdbc().sql("vacuum analyze " + name + "_job").update();
		CountDownLatch ran = new CountDownLatch(5000);
		TestNode flooded = worker((payload, job) -> ran.countDown(), namespace, "queue.defaults.concurrency=1");
		numbers(20).forEach((number) -> flooded.queue(name).job(number).orderKey(number).enqueue());
		flooded.queue(name).enqueueAll(numbers(4980));
		await().until(() -> ran.getCount() == 0);
		flooded.close();
		await().until(() -> statistic("_job", "n_tup_del") >= 4980);
		assertThat(statistic("_job", "seq_tup_read")).isZero();
		assertThat(jdbc().sql("select idx_tup_fetch from pg_stat_user_indexes where indexrelname = ?")
			.param(name + "_job_pkey")
			.query(Long.class)
			.single()).as("rows reached by id").isBetween(4980L, 100_000L);
	}

	@Test
	void aBurstOfTimersIsReadByName() {
		TestNode node = worker((payload, job) -> job.id(), "queue.namespace=" + name);
		JobTimers timers = node.bean(JobTimers.class);
		TimerSchedule often = TimerSchedule.fixedRate(Duration.ofMillis(100));
		JobQueue<String> queue = node.queue(name);
		timers.schedule(queue, "often", often, "x");
		await().until(() -> queue.counts().get(JobState.SUCCEEDED) >= 8);
		jdbc()
			.sql("insert into " + name + "_timer select queue, convert_to('t' || n, 'UTF8'), check_at * 2, null, "
					+ "content, payload from " + name + "_timer, generate_series(1, 20000) n")
			.update();
		await().until(() -> queue.counts().get(JobState.SUCCEEDED) >= 14);
		node.close();
		await().until(() -> statistic("_timer", "n_tup_upd") >= 14);
		assertThat(statistic("_timer", "idx_tup_fetch + seq_tup_read")).isLessThan(10_000);
	}

	@Test
	void aLargePayloadIsStoredOnceAndLastsExactlyAsLongAsItsJob() {
		String namespace = "queue.namespace=" + name;
		TestNode node = worker((payload, job) -> job.id(), namespace);
		JobQueue<String> queue = node.queue(name);
		String large = "x".repeat(50_000);
		List<String> ids = List.of(queue.job(large + "erased").enqueue(), queue.job(large + "plain").enqueue(),
				queue.job("keyed").uniqueKey("key").enqueue(), queue.job(large + 1).orderKey("line").enqueue(),
				queue.job(large + 2).orderKey("line").enqueue());
		awaitCount(queue, JobState.SUCCEEDED, 5);
		assertThat(ids.stream().map((id) -> queue.find(id).orElseThrow().payload().replace(large, "L")))
			.containsExactly("\"Lerased\"", "\"Lplain\"", "\"keyed\"", "\"L1\"", "\"L2\"");
		assertThat(storedPayloads()).isEqualTo(5);
		assertThat(queue.select().payloadContaining("erased").delete()).isOne();
		assertThat(storedPayloads()).isEqualTo(4);
		await().until(() -> {
			node.store(name).abilities().trimming().orElseThrow().trim(name, new RetentionRule(Duration.ZERO, 0, null));
			return storedPayloads() == 0;
		});
		assertThat(queue.counts()).containsEntry(JobState.SUCCEEDED, 0L);
	}

	@Test
	void aKeptRowThatOneTrimFindsLockedGoesWithTheNext() {
		TestNode node = worker((payload, job) -> job.id(), "queue.namespace=" + name);
		JobQueue<String> queue = node.queue(name);
		String id = queue.enqueue("x".repeat(50_000));
		awaitState(queue, id, JobState.SUCCEEDED);
		Runnable trim = () -> node.store(name)
			.abilities()
			.trimming()
			.orElseThrow()
			.trim(name, new RetentionRule(Duration.ZERO, 0, null));
		node.bean(TransactionTemplate.class).executeWithoutResult((status) -> {
			node.bean(JdbcClient.class).sql("select id from " + name + "_job for update").query().listOfRows();
			trim.run();
		});
		assertThat(queue.find(id)).isEmpty();
		assertThat(storedPayloads()).isOne();
		trim.run();
		assertThat(storedPayloads()).isZero();
	}

	private long storedPayloads() {
		return Stream.of("_job", "_history")
			.mapToLong((table) -> jdbc().sql("select count(*) from " + name + table + " where payload is not null")
				.query(Long.class)
				.single())
			.sum();
	}

	@Test
	void completingAJobLeavesTheHandlersPlannerSettingsAsTheyWere() {
		TestNode node = node().beans(SettingsReader.class).start();
		node.queue(name).enqueue("a");
		assertThat(node.bean(SettingsReader.class).changed).succeedsWithin(Duration.ofSeconds(30))
			.isEqualTo(List.of("enable_tidscan"));
	}

	@Test
	void noIndexButItsOwnCanFindAJobById() {
		producer("queue.namespace=" + name);
		// Statistics of a drained table make every index look equally cheap.
		for (String table : List.of(name + "_job", name + "_history")) {
			assertThat(jdbc().sql("""
					select pg_get_indexdef(indexrelid) from pg_index i join pg_attribute a on a.attrelid = indrelid
					where indrelid = cast(? as regclass) and attname = 'id' and attnum = any (indkey)
					  and attnum <> indkey[0] and indpred is null""").param(table).query(String.class).list())
				.isEmpty();
		}
	}

	private long statistic(String table, String column) {
		return jdbc().sql("select " + column + " from pg_stat_user_tables where relname = ?")
			.param(name + table)
			.query(Long.class)
			.single();
	}

	static class SettingsReader {

		final CompletableFuture<List<String>> changed = new CompletableFuture<>();

		@Autowired
		JdbcClient jdbc;

		@QueueJob(value = "${test.queue}", transactional = true)
		void handle(String payload) {
			jdbc.sql("set local enable_tidscan = off").update();
			TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
				@Override
				public void beforeCommit(boolean readOnly) {
					changed.complete(jdbc.sql(
							"select name from pg_settings where category like 'Query Tuning%' and setting <> reset_val")
						.query(String.class)
						.list());
				}
			});
		}

	}

}
