package dev.queuejob.autoconfigure;

import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

import javax.sql.DataSource;

import dev.queuejob.JobQueue;
import dev.queuejob.JobQueues;
import dev.queuejob.JobState;
import dev.queuejob.QueueJob;
import dev.queuejob.testing.SqlBackend;
import liquibase.integration.spring.SpringLiquibase;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.flyway.autoconfigure.FlywayAutoConfiguration;
import org.springframework.boot.liquibase.autoconfigure.LiquibaseAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.scheduling.TaskScheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

class DatabaseWiringTests extends WiringTest {

	private static void runsAJob(JobQueues queues) {
		JobQueue<String> queue = queues.get("q", String.class);
		awaitState(queue, queue.enqueue("a"), JobState.SUCCEEDED);
	}

	private static List<String> tables(SqlBackend database) {
		return database.jdbc()
			.sql("select lower(table_name) from information_schema.tables where table_schema = 'PUBLIC'")
			.query(String.class)
			.list();
	}

	@Test
	void flywayStillMeetsAnEmptySchemaEvenIfABeanEnqueuesEarly() {
		SqlBackend database = closeLater(SqlBackend.h2());
		runner(database).withConfiguration(AutoConfigurations.of(FlywayAutoConfiguration.class))
			.withUserConfiguration(EnqueuesEarly.class, Handler.class)
			.withPropertyValues("spring.flyway.locations=classpath:migrations/flyway")
			.run((context) -> runsAJob(context.getBean(JobQueues.class)));
		assertThat(tables(database)).contains("customer", "queue_job");
	}

	@Test
	void theApplicationsLiquibaseKeepsItsOwnHistory() {
		SqlBackend database = closeLater(SqlBackend.h2());
		liquibase(database, "own.xml").run((context) -> runsAJob(context.getBean(JobQueues.class)));
		assertThat(database.jdbc().sql("select id from databasechangelog").query(String.class).list())
			.containsExactly("customer");
	}

	@Test
	void theApplicationsLiquibaseCanOwnTheTables() {
		SqlBackend database = closeLater(SqlBackend.h2());
		liquibase(database, "including.xml")
			.withPropertyValues("queue.jpa.initialize-schema=never", "queue.namespace=jobs")
			.run((context) -> runsAJob(context.getBean(JobQueues.class)));
		assertThat(tables(database)).contains("jobs_job").doesNotContain("jobs_changelog", "queue_job");
	}

	private static ApplicationContextRunner liquibase(SqlBackend database, String changelog) {
		return runner(database).withConfiguration(AutoConfigurations.of(LiquibaseAutoConfiguration.class))
			.withUserConfiguration(Handler.class)
			.withPropertyValues("spring.liquibase.change-log=classpath:migrations/liquibase/" + changelog,
					"spring.liquibase.analytics-enabled=false");
	}

	@Test
	void amongSeveralDataSourcesOneMustBeNamed() {
		SqlBackend orders = closeLater(SqlBackend.h2());
		SqlBackend jobs = closeLater(SqlBackend.h2());
		ApplicationContextRunner runner = runner().withUserConfiguration(Handler.class)
			.withBean("orders", DataSource.class, orders::dataSource)
			.withBean("jobs", DataSource.class, jobs::dataSource);
		runner.run(failsSaying("Set queue.jpa.data-source to one of [orders, jobs]"));
		runner.withPropertyValues("queue.jpa.data-source=jobs")
			.run((context) -> runsAJob(context.getBean(JobQueues.class)));
		assertThat(tables(orders)).isEmpty();
	}

	@Test
	void refusesAPoolThatItWouldUseUp() {
		runner().withPropertyValues("spring.datasource.hikari.maximum-pool-size=2")
			.run(failsSaying("maximum-pool-size", "at least 3"));
	}

	@Test
	void publishesNoBeanThatReplacesOneOfBootsAndLeavesNoThreadBehind() {
		Set<Thread> before = Thread.getAllStackTraces().keySet();
		runner().withUserConfiguration(Handler.class).run((context) -> {
			runsAJob(context.getBean(JobQueues.class));
			Stream.of(Executor.class, TaskScheduler.class, JsonMapper.class, SpringLiquibase.class)
				.forEach((type) -> assertThat(context).doesNotHaveBean(type));
			context.stop();
			context.start();
			runsAJob(context.getBean(JobQueues.class));
		});
		await().untilAsserted(
				() -> assertThat(Thread.getAllStackTraces().keySet()).filteredOn((thread) -> !before.contains(thread))
					.noneMatch((thread) -> thread.getName().startsWith("queue-")));
	}

	static class Handler {

		@QueueJob("q")
		void handle(String payload) {
		}

	}

	static class EnqueuesEarly {

		EnqueuesEarly(JobQueue<String> queue) {
			queue.enqueue("early");
		}

	}

}
