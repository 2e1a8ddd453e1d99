package dev.queuejob.actuate;

import java.time.Duration;
import java.util.List;
import java.util.Map;

import dev.queuejob.JobInfo;
import dev.queuejob.JobQueue;
import dev.queuejob.JobState;
import dev.queuejob.JobTimers;
import dev.queuejob.TimerSchedule;
import dev.queuejob.testing.BackendTest;
import dev.queuejob.testing.SqlBackend;
import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;

/** What the endpoint and the dashboard give away before anyone has allowed more. */
class SafeDefaultsTests extends BackendTest {

	SafeDefaultsTests() {
		super(SqlBackend::h2);
	}

	private WebNode start(String... properties) {
		return closeLater(new WebNode(backend(), List.of(), List.of(Mail.class), properties));
	}

	@Test
	void nothingButHealthIsExposed() {
		WebNode node = start();
		for (String path : List.of("queues", "queues/mail", "queuedashboard", "queuedashboard/app.js")) {
			assertThat(node.get("/actuator/" + path).status()).as(path).isEqualTo(404);
		}
		assertThat(node.get("/actuator/health").json().get("status").asString()).isEqualTo("UP");
	}

	@Test
	void onceExposedItIsReadOnlyAndHidesWhatJobsCarry() {
		WebNode node = start("management.endpoints.web.exposure.include=*");
		JobQueue<String> mail = node.queue(Mail.QUEUE);
		String id = mail.job(Mail.BAD).uniqueKey(Mail.SECRET).orderKey(Mail.SECRET).enqueue();
		awaitState(mail, id, JobState.DEAD);
		node.bean(JobTimers.class).schedule(mail, Mail.SECRET, TimerSchedule.fixedRate(Duration.ofDays(1)), "a");
		assertThat(node.get("/actuator/queues/_timers").json().findValuesAsString("name")).containsExactly("******");
		for (String path : List.of(Mail.PATH, Mail.PATH + "/" + id)) {
			assertThat(node.get(path).json().toString()).contains(id, "PermanentJobException", "******")
				.doesNotContain(Mail.SECRET, "bold");
		}
		assertThat(node.get(Mail.PATH + "/" + id).json().at("/job/errors/0/stackTrace").asString())
			.contains("Mail.send", "Caused by: java.io.IOException: ******");

		assertThat(node.post(Mail.PATH + "/" + id, Map.of("action", "retry")).status()).isEqualTo(405);
		assertThat(node.post(Mail.PATH, Map.of("action", "purge-dead")).status()).isEqualTo(405);
		assertThat(node.send(node.request(Mail.PATH + "/" + id).DELETE()).status()).isEqualTo(405);
		assertThat(mail.find(id).orElseThrow()).extracting(JobInfo::state, (job) -> job.errors().size())
			.containsExactly(JobState.DEAD, 1);
		assertThat(node.get("/actuator/queuedashboard").text()).contains("data-writable=\"false\"");
	}

}
