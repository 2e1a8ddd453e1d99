package dev.queuejob.internal.store.jdbc;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;

import dev.queuejob.JobQueue;
import dev.queuejob.JobState;
import dev.queuejob.entity.EntityBackend;
import dev.queuejob.internal.store.JobFilter;
import dev.queuejob.internal.store.JobStore;
import dev.queuejob.internal.store.QueueSelection;
import dev.queuejob.testing.MySqlProcess;
import dev.queuejob.testing.SqlBackend;
import dev.queuejob.testing.TestNode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/**
 * MySQL's own account of what each statement reads, with a million rows in the job table
 * and in an entity's. The plans land in {@code target/mysql-plans.txt}.
 */
@Tag("slow")
class MySqlPlansTests {

	/**
	 * Trimming passes the 10,000 jobs that it keeps. A scan would pass ten times that.
	 */
	private static final int MOST_ROWS = 30_000;

	private static final String NUMBERS = """
			(with recursive thousand (n) as (select 0 union all select n + 1 from thousand where n < 999)
			 select a.n * 1000 + b.n as n from thousand a, thousand b) numbers""";

	private static final String NOW = "(unix_timestamp() * 1000000)";

	private MySqlProcess server;

	private SqlBackend database;

	@BeforeEach
	void createTables() {
		Assumptions.assumeTrue(MySqlProcess.isInstalled(), "MySQL itself is not installed");
		server = new MySqlProcess();
		server.start();
		database = server.backend();
		try (TestNode node = node(database)) {
			node.start();
		}
		database.jdbc().sql("create index letter_post on letter (post_status, post_due_at)").update();
	}

	@AfterEach
	void stopServer() throws IOException {
		if (server != null) {
			server.close();
		}
	}

	@Test
	void noStatementOfAWorkerOrAnEnqueueReadsMoreAsTheTablesGrow() throws IOException {
		fill(database.jdbc());
		List<Digest> statements = statementsOf(() -> {
			try (TestNode node = node(database)) {
				work(node.start());
				select(node.store("plain"));
			}
		});
		Files.write(Path.of("target", "mysql-plans.txt"),
				statements.stream().map((statement) -> statement.explain(database)).toList());
		assertThat(statements).hasSizeGreaterThan(30)
			.allSatisfy((statement) -> assertThat(statement.rowsRead()).as(statement.sample()).isLessThan(MOST_ROWS));
	}

	/** A few jobs with many rows each skew the statistics. */
	@Test
	void deletingJobsDoesNotReadTheLargeJournalsOfOthers() {
		JdbcClient jdbc = database.jdbc();
		jdbc.sql(
				"""
						insert into queue_job (id, queue, state, priority, due_at, enqueued_at, finished_at, payload, may_have_entries)
						select concat('00000000-0000-7000-8000-', lpad(n, 12, '0')), 'flow', 'dead', 0, 0, 0, %2$s, '1', true
						from %1$s where n < 1000"""
					.formatted(NUMBERS, NOW))
			.update();
		jdbc.sql("insert into queue_journal select 'flow', concat('other', n mod 4), n, '1' from %s where n < 200000"
			.formatted(NUMBERS)).update();
		jdbc.sql("insert into queue_wakeup select name, job_id, true, queue from queue_journal").update();
		jdbc.sql("insert into queue_journal select queue, id, 'own', '1' from queue_job").update();
		jdbc.sql("analyze table queue_journal, queue_wakeup").query().listOfRows();
		assertThat(statementsOf(() -> {
			try (TestNode node = new TestNode(database).start()) {
				assertThat(node.store("flow").purgeDead("flow")).isEqualTo(1000);
			}
		})).filteredOn((statement) -> statement.sample().matches("(?s).*queue_(journal|wakeup).*"))
			.hasSizeGreaterThan(1)
			.allSatisfy((statement) -> assertThat(statement.rowsRead()).as(statement.sample()).isLessThan(MOST_ROWS));
	}

	/** A scan would wait for every row that an application's transaction has locked. */
	@Test
	void noStatementThatLocksScansASmallTable() {
		assertThat(statementsOf(() -> EveryFeature.runOn(database)))
			.filteredOn((statement) -> statement.sample().matches("(?s)(update|delete).*|.* for update.*"))
			.hasSizeGreaterThan(20)
			.filteredOn((statement) -> statement.scans() > 0 && !statement.scansOnlyFreeRows(database))
			.isEmpty();
	}

	private List<Digest> statementsOf(Runnable work) {
		server.root().sql("truncate performance_schema.events_statements_summary_by_digest").update();
		work.run();
		return server.root().sql("""
				select query_sample_text as sample, count_star as calls, sum_rows_examined div count_star as rows_read,
				  sum_no_index_used as scans, avg_timer_wait div 1000000 as micros
				from performance_schema.events_statements_summary_by_digest
				where digest_text regexp 'queue_|letter' order by rows_read desc""").query(Digest.class).list();
	}

	private static TestNode node(SqlBackend database) {
		return new TestNode(new EntityBackend(database))
			.beans(EveryFeature.Handlers.class, EntityBackend.entities(EveryFeature.Letter.class))
			.properties("queue.defaults.retry.max-attempts=2", "queue.defaults.retry.backoff=10ms",
					"queue.queues.limited.global-concurrency=2", "queue.queues.limited.rate-limit.permits=1000");
	}

	/** The statistics stay those of the empty tables until the server samples again. */
	private static void fill(JdbcClient jdbc) {
		jdbc.sql("""
				insert into queue_job (id, queue, state, priority, due_at, enqueued_at, finished_at, payload, job_key,
				  order_key, turn_key, turn_at)
				select concat('00000000-0000-7000-8000-', lpad(n, 12, '0')), if(n mod 20 = 0, 'limited', 'plain'),
				  case when n < 500000 then 'ready' when n < 850000 then 'scheduled' when n < 995000 then 'blocked'
				    else 'dead' end,
				  0, %2$s + if(n between 500000 and 849999, 9e9, -9e6) + n, %2$s, if(n >= 995000, %2$s, null), '"old"',
				  if(n mod 10 = 1, n, null), if(n between 849999 and 994999, 'long line', null),
				  if(n between 849999 and 994999, 'long line', null), if(n = 849999, 0, n)
				from %1$s""".formatted(NUMBERS, NOW)).update();
		jdbc.sql("insert into queue_term select id, ?, queue from queue_job where due_at mod 5 = 1")
			.params(EveryFeature.byTags("common").terms())
			.update();
		jdbc.sql("insert into queue_expiry select id, due_at + 9e9, queue from queue_job where due_at mod 5 = 2")
			.update();
		jdbc.sql("insert into queue_key select queue, job_key, id from queue_job where job_key is not null").update();
		jdbc.sql(
				"""
						insert into queue_history (id, queue, priority, due_at, enqueued_at, started_at, finished_at, attempts,
						  claim, payload)
						select concat('00000001-0000-7000-8000-', lpad(n, 12, '0')), 'plain', 0, 0, 0, 0, %2$s - 9e6 + n, 1, 1, '1'
						from %1$s where n < 200000"""
					.formatted(NUMBERS, NOW))
			.update();
		jdbc.sql("""
				insert into letter (id, post_status, post_due_at)
				select n, elt(n mod 3 + 1, 'READY', 'SCHEDULED', 'SUCCEEDED'),
				  utc_timestamp(6) + interval if(n mod 3 = 1, 9e9, -9e6) + n microsecond
				from %s""".formatted(NUMBERS)).update();
	}

	private static void work(TestNode node) {
		JobQueue<String> queue = node.queue("plain");
		queue.enqueueAll(Collections.nCopies(100, "many"));
		queue.cancel(queue.job("last in a long line").orderKey("long line").enqueue());
		queue.job("expires").delay(Duration.ofHours(1)).expireAfter(Duration.ofMillis(50)).enqueue();
		queue.job("merges").uniqueKey("600001").enqueue();
		List<String> ids = List.of(queue.job("fails").priority(1).enqueue(),
				queue.job("tagged").priority(1).tag("rare").expireAfter(Duration.ofHours(1)).enqueue(),
				queue.job("delayed").priority(1).delay(Duration.ofMillis(50)).enqueue(),
				queue.job("replaces").priority(1).replaceKey("600011").enqueue(),
				queue.job("first").priority(1).uniqueKey("new").orderKey("line").enqueue(),
				queue.job("second").priority(1).orderKey("line").enqueue(), node.queue("transactional").enqueue("a"));
		await().atMost(Duration.ofMinutes(2))
			.during(Duration.ofSeconds(10))
			.until(() -> ids.stream()
				.flatMap((id) -> queue.find(id).stream())
				.allMatch((job) -> Set.of(JobState.SUCCEEDED, JobState.DEAD).contains(job.state())));
	}

	private static void select(JobStore store) {
		for (JobFilter filter : List.of(JobFilter.DEAD, EveryFeature.byTags("common"),
				EveryFeature.byTags("common").inStates(Set.of(JobState.DEAD)), EveryFeature.byTags("rare", "unknown"),
				JobFilter.ALL.inStates(Set.of(JobState.RUNNING, JobState.CANCELLED)))) {
			new QueueSelection(store, "plain", filter).page(null, 1000);
		}
		new QueueSelection(store, "plain", JobFilter.ALL).page(TableScannerContract.START_OF_LARGE_QUEUE, 1000);
		assertThat(store.abilities().scanner().orElseThrow().queuesWithJobs()).contains("plain", "limited");
		assertThat(store.purgeDead("plain")).isGreaterThan(4000);
	}

	record Digest(String sample, long calls, long rowsRead, long scans, long micros) {

		/** A subquery that skips locked rows may scan, if its rows are then looked up. */
		boolean scansOnlyFreeRows(SqlBackend database) {
			return sample.contains("skip locked) free straight_join")
					&& explain(database).contains("Single-row index lookup on j using PRIMARY");
		}

		/** The server cuts a long sample off, and cannot explain it then. */
		String explain(SqlBackend database) {
			String plan = (sample.endsWith("...") || !sample.matches("(?s)(select|update|delete|insert).*")) ? ""
					: new JdbcTemplate(database.dataSource()).queryForObject("explain format=tree " + sample,
							String.class);
			return "%d calls of %d rows and %d us: %.600s%n%s".formatted(calls, rowsRead, micros, sample, plan);
		}

	}

}
