package dev.queuejob.internal.workflow;

import java.io.IOException;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import javax.sql.DataSource;

import dev.queuejob.JobContext;
import dev.queuejob.JobGroup;
import dev.queuejob.JobInfo;
import dev.queuejob.JobQueue;
import dev.queuejob.JobQueues;
import dev.queuejob.JobState;
import dev.queuejob.JobSteps;
import dev.queuejob.QueueJob;
import dev.queuejob.autoconfigure.Backends;
import dev.queuejob.internal.outbox.Outbox;
import dev.queuejob.internal.support.Loop;
import dev.queuejob.testing.BackendTest;
import dev.queuejob.testing.BackendWithDatabase;
import dev.queuejob.testing.RedisBackend;
import dev.queuejob.testing.Script;
import dev.queuejob.testing.SqlBackend;
import dev.queuejob.testing.TestNode;
import dev.queuejob.testing.WorkerProcess;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.beans.factory.annotation.Value;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.function.ThrowingConsumer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/** Parents and children in different stores. */
class MixedBackendsTests extends BackendTest {

	private final Workflows workflows = new Workflows();

	MixedBackendsTests() {
		super(() -> new BackendWithDatabase("redis", RedisBackend.standalone(), SqlBackend.postgresql()));
	}

	@ParameterizedTest
	@CsvSource({ "jpa,redis", "redis,jpa" })
	void childrenMayBeOnTheOtherBackend(String ofParent, String ofChildren) {
		TestNode node = node("queue.backend=" + ofChildren, "queue.queues.flow.backend=" + ofParent).beans(workflows)
			.start();
		workflows.scripts.put(name, (steps, job) -> steps.call("next",
				node.queue(name).job(steps.call("first", node.queue("child").job("a"), String.class)), Void.class));
		String id = node.queue("flow").enqueue(name);
		awaitCount(node.queue(name), JobState.READY, 1);
		node.queue("flow").cancel(id);
		awaitCount(node.queue(name), JobState.CANCELLED, 1);
		assertThat(node.queue(name).select().stream()).map(JobInfo::payload).containsExactly("\"done a\"");
	}

	@Test
	void withoutAnOutboxASignalAndAResultReachAJobOfTheSameTransaction() {
		TestNode node = node("queue.outbox.enabled=false").beans(workflows).start();
		JobQueue<String> flows = node.queue("flow");
		workflows.scripts.put(name, (steps, job) -> steps.awaitSignal("go", String.class, WorkflowTest.LONG).get());
		CompletableFuture<String> result = node.bean(TransactionTemplate.class).execute((status) -> {
			String id = flows.job(name).uniqueKey(name).enqueue();
			assertThat(flows.signalByKey(name, "go", "reached")).isTrue();
			return flows.result(id, String.class);
		});
		assertThat(WorkflowTest.get(result)).isEqualTo("reached");
	}

	@Test
	void aSignalCommitsWithItsTransactionKeepsItsPlaceAndIsErasedWithItsJob() {
		TestNode node = node().beans(workflows).start();
		JobQueue<String> flows = node.queue("flow");
		workflows.scripts.put(name, (steps, job) -> steps.awaitSignal("go", String.class, WorkflowTest.LONG).get()
				+ steps.awaitSignal("go", String.class, WorkflowTest.LONG).get());
		String id = flows.enqueue(name);
		commitWithoutCallbacks(node, () -> assertThat(flows.signal(id, "go", "first ")).isTrue());
		assertThat(flows.signal(id, "go", "second")).isTrue();
		assertThat(WorkflowTest.get(flows.result(id, String.class))).isEqualTo("first second");
		await().until(() -> rowsNaming(id, node, "job", "finished_at is null") == 0);
		assertThat(rowsNaming(id, node, "history", "true")).isPositive();
		assertThat(flows.select().ids(List.of(id)).delete()).isOne();
		assertThat(rowsNaming(id, node, "job", "true")).isZero();
		assertThat(rowsNaming(id, node, "history", "true")).isZero();
	}

	@ParameterizedTest
	@ValueSource(booleans = { false, true })
	void aReplacementGetsTheSignalsThatFollowItAndNoEarlierOnes(boolean changesOrderKey) {
		TestNode node = node().start();
		JobQueue<String> flows = node.queue("flow");
		String id = flows.job("first").replaceKey(name).enqueue();
		node.bean(TransactionTemplate.class).executeWithoutResult((status) -> {
			flows.signal(id, "go", "stale");
			flows.job("second").replaceKey(name).enqueue();
			flows.signal(id, "go", "stale");
			(changesOrderKey ? flows.job(name).orderKey("other") : flows.job(name)).replaceKey(name).enqueue();
			assertThat(flows.signal(id, "go", "a")).isTrue();
			assertThat(flows.signalByKey(name, "go", "b")).isTrue();
			assertThat(flows.signalByKey(name, "go", "c")).isTrue();
		});
		assertThat(firstThreeSignals(node, id)).containsExactly("a", "b", "c");
	}

	@Test
	void aSignalFollowsTheReplacementBeforeIt() {
		TestNode node = node().start();
		JobQueue<String> flows = node.queue("flow");
		String id = flows.job("first").replaceKey(name).enqueue();
		node.bean(TransactionTemplate.class).executeWithoutResult((status) -> {
			flows.job(name).replaceKey(name).enqueue();
			Stream.of("a", "b", "c").forEach((value) -> flows.signal(id, "go", value));
		});
		flows.signal(id, "go", "too many");
		assertThat(firstThreeSignals(node, id)).containsExactly("a", "b", "c");
	}

	@Test
	void writesOutsideATransactionOvertakeNeitherASignalNorAReplacement() {
		TestNode node = node().start();
		JobQueue<String> flows = node.queue("flow");
		String id = flows.job("first").replaceKey(name).enqueue();
		pauseRelay(node, true);
		commitWithoutCallbacks(node, () -> flows.signal(id, "go", "stale"));
		flows.job(name).replaceKey(name).enqueue();
		pauseRelay(node, false);
		Stream.of("a", "b", "c").forEach((value) -> flows.signal(id, "go", value));
		assertThat(firstThreeSignals(node, id)).containsExactly("a", "b", "c");
	}

	@Test
	void aSignalOutsideATransactionFollowsAnUnrelayedReplacement() {
		TestNode node = node().start();
		JobQueue<String> flows = node.queue("flow");
		String id = flows.job("first").replaceKey(name).enqueue();
		pauseRelay(node, true);
		commitWithoutCallbacks(node, () -> flows.job(name).replaceKey(name).enqueue());
		assertThat(flows.signal(id, "go", "a")).isTrue();
		pauseRelay(node, false);
		await().until(() -> flows.find(id).orElseThrow().payload().contains(name));
		Stream.of("b", "c", "too many").forEach((value) -> flows.signal(id, "go", value));
		assertThat(firstThreeSignals(node, id)).containsExactly("a", "b", "c");
	}

	@Test
	void theSignalsOfATransactionShareOneWaitForTheRelay() {
		TestNode node = node().start();
		JobQueue<String> flows = node.queue("flow");
		pauseRelay(node, true);
		long start = System.nanoTime();
		String id = node.bean(TransactionTemplate.class).execute((status) -> {
			String enqueued = flows.job(name).uniqueKey(name).enqueue();
			numbers(12).forEach((value) -> assertThat(flows.signalByKey(name, "go", value)).isTrue());
			return enqueued;
		});
		assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofMinutes(1));
		pauseRelay(node, false);
		assertThat(firstThreeSignals(node, id)).isEqualTo(numbers(3));
	}

	/** Starts the worker only once the signals are relayed, so no replaced job runs. */
	private List<String> firstThreeSignals(TestNode node, String id) {
		await().until(() -> rowsNaming("queue-append", node, "job", "finished_at is null") == 0);
		workflows.scripts.put(name,
				(steps, job) -> Stream.generate(() -> steps.awaitSignal("go", String.class, WorkflowTest.LONG).get())
					.limit(3)
					.toList());
		node().beans(workflows).start();
		return List.of(WorkflowTest.get(node.queue("flow").result(id, String[].class)));
	}

	private void pauseRelay(TestNode node, boolean paused) {
		Outbox outbox = node.bean(Backends.class).outboxes().get(0);
		outbox.table().setPaused(outbox.queue(), paused);
		closeLater(() -> outbox.table().setPaused(outbox.queue(), false));
	}

	/** Commits behind Spring's back, so that no callback follows, as after a kill. */
	private static void commitWithoutCallbacks(TestNode node, Runnable work) {
		node.bean(TransactionTemplate.class).executeWithoutResult((status) -> {
			work.run();
			ThrowingConsumer.<Connection>of(Connection::commit)
				.accept(DataSourceUtils.getConnection(node.bean(DataSource.class)));
			status.setRollbackOnly();
		});
	}

	private long rowsNaming(String id, TestNode node, String table, String condition) {
		String prefix = backend().properties().get("queue.namespace").replace('-', '_');
		String query = "select count(*) from " + prefix + "_" + table + " where headers like ? and " + condition;
		return node.bean(JdbcClient.class).sql(query).param("%" + id + "%").query(Long.class).single();
	}

	@Tag("slow")
	@ParameterizedTest
	@CsvSource({ "jpa,jpa", "redis,redis" })
	void eachChildIsEnqueuedOnceThoughTheParentIsKilledHalfway(String ofParent, String ofChildren) throws IOException {
		String[] properties = { "queue.backend=" + ofChildren, "queue.queues." + name + ".backend=" + ofParent,
				"queue.worker.lease=1s" };
		TestNode observer = node(properties).start();
		String id = observer.queue(name).enqueue("fan out");
		WorkerProcess killed = closeLater(new WorkerProcess(backend(), name,
				Stream
					.concat(Stream.of(properties),
							Stream.of("test.beans=" + FansOut.class.getName(), "test.hangs=true"))
					.toArray(String[]::new)))
			.awaitStarted();
		awaitCount(observer.queue(name + "-child"), JobState.READY, 4000);
		killed.kill();
		Queue<String> ran = new ConcurrentLinkedQueue<>();
		node(properties).beans(FansOut.class).start();
		node(properties).properties("test.queue=" + name + "-child")
			.beans(new Script.Handler((payload, job) -> ran.add(payload)))
			.start();
		assertThat(WorkflowTest.get(observer.queue(name).result(id, Integer.class))).isEqualTo(9000);
		assertThat(ran.stream().sorted().toList()).isEqualTo(numbers(9000).stream().sorted().toList());
	}

	@Tag("slow")
	@Test
	void aHundredThousandChildrenFitASmallHeapAndWakeTheirParentOnce() throws IOException {
		JobQueue<String> queue = producer();
		closeLater(new WorkerProcess(backend(), name, "test.beans=" + FansOutWidely.class.getName())).awaitStarted();
		assertThat(queue.result(queue.enqueue("fan out"), String.class)).succeedsWithin(Duration.ofMinutes(3))
			.isIn("4999950000 in run 1", "4999950000 in run 2");
	}

	record FansOutWidely(JobQueues queues) {

		private static final AtomicInteger RUNS = new AtomicInteger();

		@QueueJob(value = "${test.queue}", keepResult = "1h")
		String fanOut(String payload, JobSteps steps) {
			int run = RUNS.incrementAndGet();
			JobQueue<Integer> children = queues.get("part", Integer.class);
			JobGroup group = steps.awaitAll("all", IntStream.range(0, 100_000).boxed().map(children::job));
			return group.results(Long.class).mapToLong(Long::longValue).sum() + " in run " + run;
		}

		@QueueJob("part")
		long part(Integer number) {
			return number;
		}

	}

	record FansOut(JobQueues queues, @Value("${test.hangs:false}") boolean hangs) {

		@QueueJob(value = "${test.queue}", keepResult = "1h")
		int fanOut(String payload, JobSteps steps, JobContext job) {
			JobQueue<String> children = queues.get(job.queue() + "-child", String.class);
			return steps.awaitAll("all", numbers(9000).stream().map((number) -> {
				Loop.pause((hangs && number.equals("5000")) ? TimeUnit.MINUTES.toNanos(5) : 0);
				return children.job(number);
			})).succeeded();
		}

	}

}
