package dev.queuejob.internal.store.rabbit;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

import com.rabbitmq.client.Channel;
import dev.queuejob.JobQueue;
import dev.queuejob.JobState;
import dev.queuejob.JobTimers;
import dev.queuejob.QueueScheduled;
import dev.queuejob.TimerSchedule;
import dev.queuejob.UnsupportedByBackendException;
import dev.queuejob.internal.store.RecordSnapshot;
import dev.queuejob.internal.store.RecordStore;
import dev.queuejob.internal.store.StoreTest;
import dev.queuejob.internal.store.StoredRecord;
import dev.queuejob.internal.timer.TimerRule;
import dev.queuejob.internal.timer.TimerStore;
import dev.queuejob.testing.RabbitBackend;
import dev.queuejob.testing.TestNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

import org.springframework.util.function.ThrowingBiFunction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

/** What is particular to timers on RabbitMQ. */
class RabbitTimersTests extends StoreTest {

	private final AtomicInteger runs = new AtomicInteger();

	RabbitTimersTests() {
		super(RabbitBackend::new);
	}

	private <T> T onQueue(String queue, ThrowingBiFunction<Channel, String, T> work) {
		RabbitBackend broker = (RabbitBackend) backend();
		return broker.onChannel((channel) -> work.apply(channel, broker.namespace() + "." + queue));
	}

	private TestNode ticking(String... properties) {
		return node("spring.application.name=" + name, "queue.worker.lease=3s").properties(properties)
			.beans(new Counting(runs))
			.start();
	}

	private void awaitMoreRuns(int count) {
		int before = runs.get();
		await().atMost(Duration.ofMinutes(1)).until(() -> runs.get() >= before + count);
	}

	@Test
	void threadsThatReachANewNamespaceTogetherAllGetTheirTurn() throws Exception {
		for (int round = 0; round < 5; round++) {
			try (RabbitBackend fresh = new RabbitBackend(); TestNode node = new TestNode(fresh).start()) {
				RecordStore records = node.store(name).abilities().records().orElseThrow();
				assertThat(race(8, () -> records.unnamed(Set.of(name)))).hasSize(8).allMatch(List::isEmpty);
			}
		}
	}

	@Test
	void runTimeTimersAreRefused() {
		TestNode node = node().start();
		JobTimers timers = node.bean(JobTimers.class);
		assertThatExceptionOfType(UnsupportedByBackendException.class)
			.isThrownBy(() -> timers.schedule(node.queue(name), "a", TimerSchedule.fixedRate(Duration.ofDays(1)), "x"))
			.withMessageContainingAll("rabbitmq", "run-time timers", "queue.queues." + name + ".backend");
		assertThat(timers.list(0, 10)).isEmpty();
	}

	@Test
	void theStateDoesNotPileUpAndComesBackWhenItsQueueIsDeleted() {
		try (TestNode node = ticking("queue.rabbitmq.timeout=3s")) {
			awaitMoreRuns(3);
			onQueue("_timers", Channel::queueDelete);
			awaitMoreRuns(10);
			assertThat(node.bean(JobTimers.class).list(0, 1).get(0).lastRunAt()).isNotNull();
		}
		await().untilAsserted(() -> assertThat(onQueue("_timers", Channel::messageCount)).isBetween(1L, 4L));
	}

	@Test
	void theStatePassesOnWhenItsHolderDies() {
		ticking();
		awaitMoreRuns(1);
		onQueue("_timers", (channel, queue) -> SingleConsumerLock.take(channel, queue, Duration.ofSeconds(30)));
		awaitMoreRuns(3);
	}

	@Test
	@Tag("slow")
	void aTickThatIsPurgedDoesNotStopItsTimer() {
		JobQueue<String> ticks = node().start().queue(name + "--task");
		ticks.pause();
		ticking();
		awaitCount(ticks, JobState.READY, 1);
		onQueue(ticks.name(), Channel::queuePurge);
		ticks.resume();
		awaitMoreRuns(2);
	}

	@Test
	void aTickThatIsNowhereForAMomentHoldsItsTimerUntilItIsRedelivered() {
		TimerStore timers = TimerStore.of(store);
		StoredRecord due = new StoredRecord(name, StoredRecord.UNNAMED, Instant.EPOCH, "tick", "{}",
				new byte[] { '1' });
		timers.add(due);
		timers.revise(name, StoredRecord.UNNAMED, (seen) -> new TimerRule.Change(due, Instant.EPOCH));
		List<RecordSnapshot> sightings = new ArrayList<>();
		TimerRule looking = (seen) -> {
			sightings.add(seen);
			return null;
		};
		// A worker takes the tick, reports nothing for too long, and dies.
		onQueue(name, (channel, queue) -> {
			await().until(() -> channel.basicGet(queue, false) != null);
			letTheLastReportLapse();
			return assertThat(timers.reviseDue(Set.of(name), looking)).isLessThanOrEqualTo(Duration.ofSeconds(1));
		});
		assertThat(sightings).isEmpty();
		assertThat(takeOne(feed()).crashes()).isOne();
		timers.reviseDue(Set.of(name), looking);
		assertThat(sightings).singleElement().extracting(RecordSnapshot::idleSince).isNull();
	}

	private void letTheLastReportLapse() {
		onQueue("_timers", (channel, queue) -> {
			SingleConsumerLock lock = SingleConsumerLock.take(channel, queue, Duration.ofSeconds(30));
			JsonNode state = JsonMapper.shared().readTree(lock.document());
			((ObjectNode) state.at("/lastTicks/" + name)).put("time", Instant.EPOCH.toString());
			lock.replace(JsonMapper.shared().writeValueAsBytes(state));
			return state;
		});
	}

	record Counting(AtomicInteger runs) {

		@QueueScheduled(name = "task", fixedRate = 100)
		void tick() {
			runs.incrementAndGet();
		}

	}

}
