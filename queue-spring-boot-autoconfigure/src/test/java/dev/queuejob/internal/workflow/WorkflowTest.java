package dev.queuejob.internal.workflow;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

import dev.queuejob.JobInfo;
import dev.queuejob.JobQueue;
import dev.queuejob.JobState;
import dev.queuejob.testing.BackendTest;
import dev.queuejob.testing.TenantPropagator;
import dev.queuejob.testing.TestBackend;
import dev.queuejob.testing.TestNode;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/** Gives a test class one node that runs {@link Workflows}. */
abstract class WorkflowTest extends BackendTest {

	static final Duration LONG = Duration.ofDays(3);

	final Workflows workflows = new Workflows();

	/** What the test's scripts have done. */
	final List<String> done = new CopyOnWriteArrayList<>();

	TestNode node;

	JobQueue<String> flows;

	JobQueue<String> children;

	/** A queue that nothing runs. */
	JobQueue<String> idle;

	WorkflowTest(Supplier<? extends TestBackend> backends) {
		super(backends);
	}

	@BeforeAll
	void startTheNode() {
		node = new TestNode(backend())
			.properties("queue.defaults.retry.backoff=10ms", "queue.worker.poll-interval=100ms",
					"queue.worker.shutdown-timeout=3s", "queue.max-payload-size=10KB",
					"queue.queues.expiring.expire-after=1ms", "queue.queues.receipt.retention.max-jobs=0")
			.beans(workflows, new TenantPropagator())
			.start();
		flows = node.queue("flow");
		children = node.queue("child");
		idle = node.queue("idle");
	}

	@AfterAll
	void stopTheNode() {
		if (node != null) {
			node.close();
		}
	}

	@BeforeEach
	void forgetWhatWasDone() {
		done.clear();
	}

	/** Makes this the code of the test's workflows, and returns their payload. */
	String deploy(Workflows.Body body) {
		workflows.scripts.put(name, body);
		return name;
	}

	String start(Workflows.Body body) {
		return flows.enqueue(deploy(body));
	}

	String resultOf(String id) {
		return get(flows.result(id, String.class));
	}

	static <T> T get(CompletableFuture<T> future) {
		return future.orTimeout(30, TimeUnit.SECONDS).join();
	}

	JobInfo awaitSuspended(String id) {
		return await().pollDelay(Duration.ZERO)
			.until(() -> flows.find(id).orElseThrow(), (job) -> job.reason() == JobInfo.Reason.SUSPENDED);
	}

	/** Expects a dead letter after one attempt, whose error has these words. */
	void assertRefused(String id, String... words) {
		JobInfo dead = awaitState(flows, id, JobState.DEAD);
		assertThat(dead.attempt()).isEqualTo(1);
		assertThat(dead.errors().get(0).message()).contains(words);
	}

	TransactionTemplate transactions() {
		return new TransactionTemplate(node.bean(PlatformTransactionManager.class));
	}

	String note(String what) {
		done.add(what);
		return what;
	}

}
