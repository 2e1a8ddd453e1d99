package dev.queuejob.sample;

import java.time.Duration;

import dev.queuejob.JobQueue;

import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
class Signups {

	private final Members members;

	private final JobQueue<Emails.Welcome> welcomes;

	private final JobQueue<Emails.Tips> tips;

	Signups(Members members, JobQueue<Emails.Welcome> welcomes, JobQueue<Emails.Tips> tips) {
		this.members = members;
		this.welcomes = welcomes;
		this.tips = tips;
	}

	/** The member and both jobs are stored together, or none of them is. */
	@Transactional
	long register(String email) {
		long id = members.save(new Member(email)).getId();
		welcomes.enqueue(new Emails.Welcome(id));
		tips.job(new Emails.Tips(id)).delay(Duration.ofDays(1)).enqueue();
		return id;
	}

}
