package dev.queuejob.faults;

import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

import dev.queuejob.JobQueue;
import dev.queuejob.JobState;
import dev.queuejob.testing.BackendTest;
import dev.queuejob.testing.SqlBackend;
import dev.queuejob.testing.TestNode;
import dev.queuejob.testing.WorkerProcess;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.util.Assert;
import org.springframework.util.StringUtils;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

/** Setting the tables up on a database server, when that cannot go smoothly. */
abstract class SetUpFaultsContract extends BackendTest {

	SetUpFaultsContract(Supplier<SqlBackend> backends) {
		super(backends);
	}

	JdbcClient jdbc() {
		return ((SqlBackend) backend()).jdbc();
	}

	/**
	 * Creates a user, with its name as its password, who may change the rows of present
	 * and future tables and nothing else. Closing the result removes the user.
	 */
	abstract AutoCloseable createUserWithoutDdl(String user);

	@Test
	void aUserWithoutDdlRightsIsToldWhatToDoAndThenRunsJobs() {
		closeLater(createUserWithoutDdl(name));
		String[] user = { "queue.namespace=" + name, "spring.datasource.username=" + name,
				"spring.datasource.password=" + name };
		assertThatThrownBy(() -> producer(user)).hasStackTraceContaining("The job tables could not be created")
			.hasStackTraceContaining("queue.jpa.initialize-schema=never");

		producer("queue.namespace=" + name);
		for (String mode : List.of("always", "never")) {
			try (TestNode node = worker((payload, job) -> Assert.state(job.attempt() > 1, "Not yet"),
					StringUtils.addStringToArray(user, "queue.jpa.initialize-schema=" + mode))) {
				JobQueue<String> queue = node.queue(name);
				awaitState(queue, queue.job("a").uniqueKey("key").orderKey("line").enqueue(), JobState.SUCCEEDED);
			}
		}
	}

	@Test
	@Tag("slow")
	void sevenNodesStartThoughTheEighthIsKilledWhileItCreatesTheTables() throws Exception {
		String namespace = "queue.namespace=" + name;
		List<WorkerProcess> nodes = new ArrayList<>();
		jdbc().sql("create table " + name + "_format (version integer primary key)").update();
		try (Connection obstacle = ((SqlBackend) backend()).dataSource().getConnection()) {
			// Whoever creates the tables waits for this row at its last statement.
			obstacle.setAutoCommit(false);
			obstacle.createStatement().execute("insert into " + name + "_format values (1)");
			while (nodes.size() < 8) {
				nodes.add(closeLater(new WorkerProcess(backend(), name, namespace)));
			}
			WorkerProcess creator = await().atMost(Duration.ofMinutes(3))
				.until(() -> nodes.stream().filter((node) -> node.log().contains("Running Changeset")).findFirst(),
						Optional::isPresent)
				.orElseThrow();
			creator.kill();
			nodes.remove(creator);
			obstacle.rollback();
		}
		nodes.forEach(WorkerProcess::awaitStarted);
		nodes.forEach(WorkerProcess::kill);

		List<JobQueue<String>> restarted = race(8, () -> {
			try (TestNode node = new TestNode(backend()).properties(namespace).start()) {
				node.queue(name).enqueue("a");
				return node.queue(name);
			}
		});
		awaitCount(worker((payload, job) -> job.id(), namespace).queue(name), JobState.SUCCEEDED, restarted.size());
	}

}
