package dev.queuejob.sample;

import java.time.Duration;
import java.util.stream.Stream;

import dev.queuejob.JobTimers;
import dev.queuejob.QueueScheduled;
import dev.queuejob.TimerInfo;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.web.client.RestClient;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
		properties = { "spring.datasource.url=jdbc:h2:mem:sample", "queue.queues.print-order.retry.backoff=1m" })
@DirtiesContext
class SampleApplicationTests {

	@LocalServerPort
	private int port;

	@Autowired
	private Members members;

	@Test
	void showsAJobSucceedingOneRetryingOneDelayedAndOneDead() {
		RestClient http = RestClient.create("http://127.0.0.1:" + port);
		await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> {
			JsonNode queues = http.get().uri("/actuator/queues").retrieve().body(JsonNode.class).get("queues");
			assertThat(Stream
				.of("/welcome-email/counts/SUCCEEDED", "/tips-email/counts/SCHEDULED", "/print-order/counts/SCHEDULED",
						"/print-order/counts/DEAD")
				.map((path) -> queues.at(path).asInt(0))).containsOnly(1);
		});
		assertThat(members.findAll()).extracting(Member::getEmail, Member::isWelcomed)
			.containsExactly(tuple("ada@example.com", true));
	}

	@Test
	void hasANightlyTimerAndOneOnEachNode(@Autowired JobTimers timers, @Autowired Statistics statistics) {
		assertThat(timers.list(0, 10)).extracting(TimerInfo::queue, TimerInfo::scope)
			.containsExactly(tuple("photos--member-count", QueueScheduled.Scope.NODE),
					tuple("photos--nightly-report", QueueScheduled.Scope.CLUSTER));
		assertThat(timers.trigger("nightly-report")).isTrue();
		RestClient http = RestClient.create("http://127.0.0.1:" + port);
		await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> {
			timers.trigger("member-count");
			assertThat(statistics.memberCount()).isOne();
			JsonNode queues = http.get().uri("/actuator/queues").retrieve().body(JsonNode.class).get("queues");
			assertThat(queues.at("/photos--nightly-report/counts/SUCCEEDED").asInt(0)).isPositive();
			assertThat(queues.at("/photos--member-count/backend").asString()).isEqualTo("node");
		});
		assertThat(http.get().uri("/actuator/health").retrieve().body(String.class)).contains("UP");
	}

}
