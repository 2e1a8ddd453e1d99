package dev.queuejob.sample;

import java.time.Duration;

import dev.queuejob.JobInfo;
import dev.queuejob.JobQueue;
import dev.queuejob.JobState;
import dev.queuejob.test.AutoConfigureTestJobs;
import dev.queuejob.test.JobTester;
import org.junit.jupiter.api.Test;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

@SpringBootTest(properties = "spring.datasource.url=jdbc:h2:mem:jobs")
@AutoConfigureTestJobs
class JobsTests {

	@Autowired
	private JobTester jobs;

	@Autowired
	private Signups signups;

	@Autowired
	private Members members;

	@Autowired
	private JobQueue<PrintOrders.Order> orders;

	@Test
	void aNewMemberIsWelcomed() {
		long id = signups.register("alan@example.com");
		assertThat(jobs.enqueued(Emails.Welcome.class)).containsExactly(new Emails.Welcome(id));

		jobs.runDue();
		assertThat(members.findById(id)).hasValueSatisfying((member) -> assertThat(member.isWelcomed()).isTrue());
	}

	@Test
	void aNewMemberGetsTipsADayLater() {
		long id = signups.register("grace@example.com");
		jobs.runDue();
		assertThat(jobs.enqueued(Emails.Tips.class)).containsExactly(new Emails.Tips(id));

		jobs.skip(Duration.ofDays(1));
		assertThat(jobs.runDue("tips-email")).extracting(JobInfo::state).containsExactly(JobState.SUCCEEDED);
	}

	@Test
	void aBigOrderGetsThroughAtItsFourthAttempt() {
		orders.enqueue(new PrintOrders.Order(1, "10x15", 12));
		jobs.advance(Duration.ofMinutes(1));
		assertThat(jobs.jobs("print-order")).extracting(JobInfo::state, JobInfo::attempt)
			.containsExactly(tuple(JobState.SUCCEEDED, 4));
	}

	@Test
	void anOrderInAnUnknownSizeIsADeadLetterAtOnce() {
		orders.enqueue(new PrintOrders.Order(1, "billboard", 1));
		assertThat(jobs.runDue("print-order")).extracting(JobInfo::state).containsExactly(JobState.DEAD);
	}

}
