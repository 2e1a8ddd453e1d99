package com.example;

import dev.queuejob.test.AutoConfigureTestJobs;
import dev.queuejob.test.JobTester;
import org.junit.jupiter.api.Test;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

import static org.assertj.core.api.Assertions.assertThat;

@SpringBootTest
@AutoConfigureTestJobs
class ShopTests {

	@Test
	void aNewMemberIsWelcomed(@Autowired JobTester jobs, @Autowired Shop.Signups signups,
			@Autowired Shop.Emails emails) {
		signups.register(7);
		assertThat(jobs.enqueued(Shop.Welcome.class)).containsExactly(new Shop.Welcome(7));

		jobs.runDue();
		assertThat(emails.welcomed).isCompletedWithValue(7L);
	}

}
