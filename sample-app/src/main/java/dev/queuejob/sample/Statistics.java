package dev.queuejob.sample;

import java.util.concurrent.TimeUnit;

import dev.queuejob.JobContext;
import dev.queuejob.QueueScheduled;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Counts members: once a night for the report, and on each node for the home page. */
@RestController
class Statistics {

	private static final Logger logger = LoggerFactory.getLogger(Statistics.class);

	private final Members members;

	private volatile long memberCount;

	Statistics(Members members) {
		this.members = members;
	}

	@QueueScheduled(name = "nightly-report", cron = "0 0 2 * * *", zone = "Europe/Paris")
	void report(JobContext job) {
		logger.info("Report for {}: {} members", job.scheduledAt(), members.count());
	}

	@QueueScheduled(name = "member-count", fixedRate = 30, timeUnit = TimeUnit.SECONDS,
			scope = QueueScheduled.Scope.NODE)
	void refresh() {
		memberCount = members.count();
	}

	@GetMapping("/members/count")
	long memberCount() {
		return memberCount;
	}

}
