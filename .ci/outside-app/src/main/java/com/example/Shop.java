package com.example;

import java.util.concurrent.CompletableFuture;

import dev.queuejob.JobQueue;
import dev.queuejob.QueueJob;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.stereotype.Component;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** The README's example, which ends after one job. */
@SpringBootApplication
public class Shop {

	public static void main(String[] arguments) {
		try (ConfigurableApplicationContext context = SpringApplication.run(Shop.class, arguments)) {
			context.getBean(Signups.class).register(1);
			System.out.println("Welcomed member " + context.getBean(Emails.class).welcomed.join());
		}
	}

	record Welcome(long memberId) {
	}

	@Component
	static class Emails {

		final CompletableFuture<Long> welcomed = new CompletableFuture<>();

		@QueueJob("welcome-email")
		void welcome(Welcome email) {
			welcomed.complete(email.memberId());
		}

	}

	@Service
	static class Signups {

		private final JobQueue<Welcome> welcomes;

		Signups(JobQueue<Welcome> welcomes) {
			this.welcomes = welcomes;
		}

		@Transactional
		public void register(long memberId) {
			welcomes.enqueue(new Welcome(memberId));
		}

	}

}
