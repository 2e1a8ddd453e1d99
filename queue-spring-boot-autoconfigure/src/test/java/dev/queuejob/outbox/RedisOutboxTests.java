package dev.queuejob.outbox;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

import dev.queuejob.CancelResult;
import dev.queuejob.JobInfo;
import dev.queuejob.JobQueue;
import dev.queuejob.JobRequest;
import dev.queuejob.JobState;
import dev.queuejob.support.Loop;
import dev.queuejob.testing.RedisBackend;
import dev.queuejob.testing.TestNode;
import dev.queuejob.testing.TestServer;
import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

class RedisOutboxTests extends OutboxContract {

	RedisOutboxTests() {
		super("redis", RedisBackend::standalone, TestServer.REDIS);
	}

	@Test
	void findsAndCancelsAJobBeforeItIsRelayed() {
		TestNode node = node().start();
		JobQueue<String> queue = node.queue(name);
		List<String> ids = transactions(node).execute((status) -> {
			String cancelled = queue.job("cancelled").uniqueKey("order-42").enqueue();
			String kept = queue.job("kept").priority(5).delay(Duration.ofHours(1)).enqueue();
			assertThat(queue.find(kept).orElseThrow())
				.extracting(JobInfo::queue, JobInfo::state, JobInfo::priority, JobInfo::payload)
				.containsExactly(name, JobState.SCHEDULED, 5, "\"kept\"");
			assertThat(node.queue("another").find(kept)).isEmpty();
			assertThat(queue.cancelByKey("order-42")).isEqualTo(CancelResult.CANCELLED);
			return List.of(cancelled, kept);
		});
		assertThat(queue.reprioritize(ids.get(1), 6)).isTrue();
		JobInfo kept = queue.find(ids.get(1)).orElseThrow();
		assertThat(kept.scheduledAt()).isBetween(Instant.now().plusSeconds(3500), Instant.now().plusSeconds(3601));
		assertThat(queue.find(ids.get(0))).map(JobInfo::state).contains(JobState.CANCELLED);
		assertThat(queue.counts()).containsEntry(JobState.READY, 0L).containsEntry(JobState.SCHEDULED, 1L);
	}

	@Test
	void aCancellationThatRacesTheRelayAlwaysWins() {
		TestNode node = node().start();
		JobQueue<String> queue = node.queue(name);
		for (int i = 0; i < 200; i++) {
			String id = transactions(node).execute((status) -> queue.job("a").delay(Duration.ofHours(1)).enqueue());
			Loop.pause(i * 10_000L);
			assertThat(queue.cancel(id)).isEqualTo(CancelResult.CANCELLED);
		}
		await().during(Duration.ofMillis(300)).until(() -> queue.counts().get(JobState.SCHEDULED) == 0);
	}

	@Test
	void keepsTheOrderOfAKeyAcrossTransactionsAndPlainCalls() {
		List<String> ran = consume();
		TestNode node = node().start();
		JobQueue<String> queue = node.queue(name);
		for (String number : numbers(60)) {
			JobRequest request = queue.job(number).orderKey("k");
			if (Integer.parseInt(number) % 4 < 2) {
				transactions(node).executeWithoutResult((status) -> request.enqueue());
			}
			else {
				request.enqueue();
			}
		}
		await().untilAsserted(() -> assertThat(ran).isEqualTo(numbers(60)));
	}

	@Test
	void resolvesKeysAtTheRelay() {
		TestNode node = node().start();
		JobQueue<String> queue = node.queue(name);
		String first = queue.job("first").uniqueKey("unique").enqueue();
		transactions(node).executeWithoutResult((status) -> {
			queue.job("duplicate").uniqueKey("unique").enqueue();
			numbers(3).forEach((number) -> queue.job(number).replaceKey("replaced").enqueue());
		});
		assertThat(queue.findByKey("unique")).map(JobInfo::id).contains(first);
		assertThat(queue.findByKey("replaced")).map(JobInfo::payload).contains("\"2\"");
		List<String> ran = consume();
		await().during(Duration.ofMillis(300))
			.untilAsserted(() -> assertThat(ran).containsExactlyInAnyOrder("first", "2"));
	}

}
