package dev.queuejob.internal.worker;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;

import dev.queuejob.JobContext;
import dev.queuejob.JobDeadEvent;
import dev.queuejob.JobError;
import dev.queuejob.JobInfo;
import dev.queuejob.JobQueue;
import dev.queuejob.JobRequest;
import dev.queuejob.JobState;
import dev.queuejob.OnDeadJob;
import dev.queuejob.PermanentJobException;
import dev.queuejob.QueueJob;
import dev.queuejob.autoconfigure.actuate.QueueActuatorAutoConfiguration;
import dev.queuejob.internal.store.NewJob;
import dev.queuejob.testing.BackendTest;
import dev.queuejob.testing.Script;
import dev.queuejob.testing.TenantPropagator;
import dev.queuejob.testing.TestBackend;
import dev.queuejob.testing.TestNode;
import dev.queuejob.testing.WorkerProcess;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

import org.springframework.context.event.EventListener;
import org.springframework.util.Assert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assumptions.assumeThat;
import static org.awaitility.Awaitility.await;

/** Headers, propagators, expiry and {@link OnDeadJob} on every backend. */
public abstract class JobFeaturesContract extends BackendTest {

	final List<String> seen = new CopyOnWriteArrayList<>();

	protected JobFeaturesContract(Supplier<? extends TestBackend> backends) {
		super(backends);
	}

	@BeforeEach
	void forgetWhatWasSeen() {
		seen.clear();
	}

	void awaitSeen(String... expected) {
		await().untilAsserted(() -> assertThat(seen).containsExactlyInAnyOrder(expected));
	}

	String own(String setting) {
		return "queue.queues." + name + "." + setting;
	}

	static JobInfo awaitDeadLetter(JobQueue<?> queue) {
		return await().until(() -> queue.list(JobState.DEAD, 0, 10), (jobs) -> !jobs.isEmpty()).get(0);
	}

	static TestNode withMeters(TestNode node) {
		return node.autoConfigurations(QueueActuatorAutoConfiguration.class).beans(new SimpleMeterRegistry());
	}

	void awaitExpired(TestNode node, int jobs) {
		FunctionCounter expired = node.bean(MeterRegistry.class)
			.get("queue.jobs.expired")
			.tag("queue", name)
			.functionCounter();
		await().untilAsserted(() -> assertThat(expired.count()).isEqualTo(jobs));
	}

	@Test
	void headersAndTagsLastThroughRetriesAndADeadLetter() {
		Map<String, String> headers = Map.of("tenant", "acme", "x-odd \"name\"", "\u0000\u00e9\ud83d\ude00", "empty",
				"");
		List<JobContext> runs = new CopyOnWriteArrayList<>();
		JobQueue<String> queue = worker((payload, job) -> {
			runs.add(job);
			throw new IllegalStateException("broken");
		}, own("retry.max-attempts=2")).queue(name);
		JobRequest request = queue.job("a").tag("b", "c");
		for (Map.Entry<String, String> header : headers.entrySet()) {
			request = request.header(header.getKey(), header.getValue());
		}
		String id = request.enqueue();
		JobInfo dead = awaitDeadLetter(queue);
		assertThat(dead.headers()).isEqualTo(headers);
		assertThat(dead.tags()).containsExactly("b", "c");
		assertThat(runs).extracting(JobContext::isLastAttempt, JobContext::enqueuedAt)
			.containsExactly(tuple(false, dead.enqueuedAt()), tuple(true, dead.enqueuedAt()));
		queue.retry(id);
		await().until(() -> runs.size() == 4);
		assertThat(runs).extracting(JobContext::headers, JobContext::tenant)
			.containsOnly(tuple(headers, Optional.of("acme")));
	}

	@Test
	void aJobAtTheLimitsRunsAndOnePastThemIsRefusedByName() {
		Deaths deaths = new Deaths();
		JobQueue<String> queue = node().beans(deaths, new Script.Handler(JobFeaturesContract::giveUp))
			.start()
			.queue(name);
		JobRequest request = queue.job("a").tag(numbers(50).toArray(String[]::new));
		for (String number : numbers(100)) {
			request = request.header("h" + number, "\u00e9".repeat(75));
		}
		JobRequest full = request;
		assertThatIllegalArgumentException().isThrownBy(() -> full.header("extra", "").enqueue())
			.withMessageContainingAll("'extra'", "100 headers");
		assertThatIllegalArgumentException().isThrownBy(() -> full.tag("extra").enqueue())
			.withMessageContainingAll("'extra'", "50 tags");
		assertThatIllegalArgumentException().isThrownBy(() -> full.header("h1", "x".repeat(2000)).enqueue())
			.withMessageContainingAll("'h1'", "16 KiB");
		assertThatIllegalArgumentException().isThrownBy(() -> queue.job("a").header("Queue-Format", "1").enqueue())
			.withMessageContaining("reserved");
		full.enqueue();
		await().until(() -> deaths.jobs.size() == 1);
		assertThat(deaths.jobs.get(0).headers()).hasSize(100);
		assertThat(deaths.jobs.get(0).tags()).hasSize(50);
	}

	@Test
	void contextFollowsAJobAndItsChildrenAndReachesNoOtherJob() {
		AtomicReference<JobQueue<String>> queue = new AtomicReference<>();
		queue.set(node(own("concurrency=1")).beans(new TenantPropagator(), new Script.Handler((payload, job) -> {
			seen.add(payload + " " + TenantPropagator.CURRENT.get());
			if (payload.equals("parent")) {
				queue.get().enqueue("child");
			}
		})).start().queue(name));
		JobRequest builtEarlier = queue.get().job("late");
		TenantPropagator.as("acme", () -> {
			queue.get().enqueue("parent");
			queue.get().enqueueAll(List.of("bulk"));
			queue.get()
				.enqueueEach(
						List.of(builtEarlier, queue.get().job("own").tenant("other").delay(Duration.ofMillis(50))));
		});
		queue.get().enqueue("none");
		awaitSeen("parent acme", "child acme", "bulk acme", "late acme", "own other", "none null");
	}

	@Test
	void aBatchHasOneContextWhateverItsTraces() {
		JobQueue<String> queue = producer();
		queue.enqueueEach(IntStream.range(0, 60)
			.mapToObj((n) -> queue.job("t" + n % 3).tenant("t" + n % 3).tag("job-" + n).header("traceparent", "" + n))
			.toList());
		Batcher batcher = new Batcher();
		node().beans(new TenantPropagator(), batcher).start();
		await().until(() -> batcher.batches.stream().mapToInt((batch) -> batch.getValue().size()).sum() == 60);
		assertThat(batcher.batches).hasSizeLessThan(60)
			.allSatisfy((batch) -> assertThat(batch.getValue()).containsOnly(batch.getKey()));
	}

	@Test
	void aJobThatExpiredWhileNoWorkerWasUpNeverStartsAndIsCounted() {
		JobQueue<String> queue = producer(own("expire-after=1ms"));
		queue.enqueue("by the producer's setting");
		queue.job("by its time").expireAt(Instant.now().minusSeconds(60)).enqueue();
		queue.job("fresh").expireAfter(Duration.ofHours(1)).enqueue();
		TestNode node = withMeters(node()).beans(new Script.Handler((payload, job) -> seen.add(payload))).start();
		awaitExpired(node, 2);
		awaitSeen("fresh");
	}

	@Test
	void aWorkerAppliesItsQueuesExpiryToJobsThatHaveNone() {
		JobQueue<String> queue = producer();
		queue.enqueue("stale");
		queue.job("own").expireAfter(Duration.ofHours(1)).enqueue();
		TestNode node = withMeters(node(own("expire-after=1ms")))
			.beans(new Script.Handler((payload, job) -> seen.add(payload)))
			.start();
		awaitExpired(node, 1);
		awaitSeen("own");
	}

	@Test
	void aRetryThatWouldComeAfterTheExpiryNeverStarts() {
		TestNode node = withMeters(node(own("retry.backoff=1s"), own("retry.jitter=0")))
			.beans(new Script.Handler((payload, job) -> {
				seen.add("attempt " + job.attempt());
				throw new IllegalStateException("broken");
			}))
			.start();
		node.queue(name).job("a").expireAfter(Duration.ofSeconds(1)).enqueue();
		awaitExpired(node, 1);
		assertThat(seen).isSubsetOf("attempt 1");
	}

	@Test
	void eachDeathLeadsToOneCallInTheJobsContext() {
		Deaths deaths = new Deaths();
		JobQueue<String> queue = node(own("retry.max-attempts=2"))
			.beans(deaths, new TenantPropagator(), new Script.Handler((payload, job) -> {
				throw payload.equals("tired") ? new IllegalStateException("broken")
						: new PermanentJobException("hopeless");
			}))
			.start()
			.queue(name);
		String id = queue.job("tired").tenant("acme").tag("member-42").expireAfter(Duration.ofHours(1)).enqueue();
		await().until(() -> deaths.jobs.size() == 1);
		JobInfo job = deaths.jobs.get(0);
		assertThat(job)
			.extracting(JobInfo::id, JobInfo::queue, JobInfo::state, JobInfo::attempt, JobInfo::tenant, JobInfo::tags,
					JobInfo::payload, JobInfo::parentId)
			.containsExactly(id, name, JobState.DEAD, 2, "acme", Set.of("member-42"), "\"tired\"", null);
		assertThat(job.errors()).extracting(JobError::message).containsExactly("broken", "broken");
		assertThat(job.expiresAt()).isNotNull();
		queue.enqueue("hopeless");
		queue.retry(id);
		await().untilAsserted(
				() -> assertThat(deaths.calls).containsExactlyInAnyOrder("tired acme", "tired acme", "hopeless null"));
	}

	@Test
	void aCallIsRetriedOutlastsItsDeadLetterAndDiesWithoutLooping() {
		Deaths deaths = new Deaths();
		deaths.fails = true;
		TestNode node = withMeters(node(own("on-dead-job.retry.max-attempts=3")))
			.beans(deaths, new Script.Handler(JobFeaturesContract::giveUp))
			.start();
		String id = node.queue(name).job("line\nbreak").tag("member-42").expireAfter(Duration.ofHours(1)).enqueue();
		JobQueue<String> calls = node.queue(name + "~dead");
		JobInfo call = awaitDeadLetter(calls);
		assertThat(call).extracting(JobInfo::attempt, JobInfo::parentId, JobInfo::tags, JobInfo::expiresAt)
			.containsExactly(3, id, Set.of("member-42"), null);
		assertThat(call.payload()).endsWith("\"line\\nbreak\"");
		assertThatIllegalStateException().isThrownBy(() -> calls.enqueue("a"));
		awaitDeadLetter(node.queue(name));
		assertThat(node.queue(name).purgeDead()).isOne();
		deaths.fails = false;
		calls.retry(call.id());
		await().untilAsserted(() -> assertThat(deaths.jobs).extracting(JobInfo::id).containsExactly(id, id, id, id));
		awaitCount(calls, JobState.DEAD, 0);
		await().until(() -> node.bean(MeterRegistry.class)
			.get("queue.outcomes")
			.tags("queue", calls.name(), "outcome", "succeeded")
			.functionCounter()
			.count() == 1);
	}

	@Test
	void anUnreadablePayloadReachesAMethodThatTakesOnlyTheJob() {
		InfoOnly deaths = new InfoOnly();
		TestNode node = node().beans(deaths, new Script.Handler((payload, job) -> seen.add(payload))).start();
		node.store(name).enqueue(List.of(NewJob.of(name, "{\nbroken".getBytes(StandardCharsets.UTF_8))));
		await().untilAsserted(() -> assertThat(deaths.jobs).extracting(JobInfo::payload).containsExactly("{\nbroken"));
		assertThat(deaths.jobs.get(0).errors().get(0).message()).startsWith("The payload cannot be read");
	}

	@Test
	@Tag("slow")
	void theCallIsMadeThoughTheNodeIsKilledRightAfterTheDeath() throws IOException {
		assumeThat(backend().properties().toString()).as("a store that two processes share").doesNotContain(":h2:mem:");
		producer().enqueue("a");
		WorkerProcess killed = closeLater(new WorkerProcess(backend(), name, "queue.worker.lease=500ms",
				"test.beans=" + HaltsOnDeath.class.getName()));
		await().atMost(Duration.ofMinutes(2)).until(() -> !killed.isAlive());
		assertThat(killed.log()).contains("is a dead letter");
		Deaths deaths = new Deaths();
		node().beans(deaths, new Script.Handler((payload, job) -> seen.add(payload))).start();
		await().untilAsserted(() -> assertThat(deaths.calls).containsExactly("a null"));
	}

	@Test
	void aNodeRunsOnlyTheQueuesThatItIsGiven() {
		TestNode node = node("queue.worker.queues=*-other")
			.beans(new Other(seen), new Script.Handler((payload, job) -> seen.add("wrong node")))
			.start();
		node.queue(name).enqueue("a");
		node.queue(name + "-other").enqueue("other");
		awaitSeen("other");
		worker((payload, job) -> seen.add(payload));
		awaitSeen("other", "a");
	}

	static void giveUp(String payload, JobContext job) {
		throw new PermanentJobException("hopeless");
	}

	static class Deaths {

		final List<JobInfo> jobs = new CopyOnWriteArrayList<>();

		final List<String> calls = new CopyOnWriteArrayList<>();

		volatile boolean fails;

		@OnDeadJob("${test.queue}")
		void gaveUp(String payload, JobInfo job) {
			calls.add(payload + " " + TenantPropagator.CURRENT.get());
			jobs.add(job);
			Assert.state(!fails, "Out of order");
		}

	}

	static class InfoOnly {

		final List<JobInfo> jobs = new CopyOnWriteArrayList<>();

		@OnDeadJob("${test.queue}")
		void gaveUp(JobInfo job) {
			jobs.add(job);
		}

	}

	static class HaltsOnDeath {

		@QueueJob("${test.queue}")
		void handle(String payload, JobContext job) {
			giveUp(payload, job);
		}

		@OnDeadJob("${test.queue}")
		void neverReturns(String payload) throws InterruptedException {
			new CountDownLatch(1).await();
		}

		@EventListener
		void halt(JobDeadEvent event) {
			Runtime.getRuntime().halt(1);
		}

	}

	static class Batcher {

		final List<Map.Entry<String, List<String>>> batches = new CopyOnWriteArrayList<>();

		@QueueJob(value = "${test.queue}", batchSize = 30, concurrency = 1)
		void handle(List<String> payloads) {
			batches.add(Map.entry(TenantPropagator.CURRENT.get(), payloads));
		}

	}

	record Other(List<String> seen) {

		@QueueJob("${test.queue}-other")
		void handle(String payload) {
			seen.add(payload);
		}

	}

}
