package dev.queuejob.formats;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

import dev.queuejob.JobContext;
import dev.queuejob.JobInfo;
import dev.queuejob.JobQueue;
import dev.queuejob.JobState;
import dev.queuejob.JobSteps;
import dev.queuejob.QueueJob;
import dev.queuejob.internal.store.Due;
import dev.queuejob.internal.store.NewJob;
import dev.queuejob.testing.TestNode;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/**
 * The part of the fixtures that needs format 2: a job with its context, a paused tenant,
 * a result, a large payload in the history, and a workflow that is half done.
 */
final class Checkouts {

	private static final String LARGE = "label ".repeat(700);

	private static final Duration PATIENCE = Duration.ofSeconds(30);

	private Checkouts() {
	}

	static void addLetter(TestNode node, Store store) {
		node.queue("letters").job("letter").tenant("Zo\u00eb").tag("customer:7").header("locale", "fr").enqueue();
		if (store.hasEverything()) {
			node.queue("letters").pauseTenant("Zo\u00eb");
			// The API takes no time that is so far off.
			node.store("codes")
				.enqueue(List.of(NewJob.of("codes", Site.bytes("\"code\"")).withExpiry(Due.at(Shop.DISTANT))));
		}
	}

	/** Runs the workflow up to its sleep. */
	static void addWorkflow(Site site) {
		try (TestNode node = new TestNode(site.backend()).beans(Workflow.class).start()) {
			JobQueue<String> checkouts = node.queue("checkouts");
			String id = checkouts.job("order").uniqueKey("order").enqueue();
			checkouts.signal(id, "note", "fragile");
			await().atMost(PATIENCE)
				.until(() -> node.bean(Workflow.class).done.contains("asked")
						&& checkouts.find(id).orElseThrow().reason() == JobInfo.Reason.SUSPENDED);
		}
	}

	static void check(Site site, Store store) {
		if (store.hasEverything()) {
			theResultAndTheIndexAreThere(site);
			theWorkflowGoesOn(site);
		}
		Letters letters = new Letters();
		try (TestNode node = new TestNode(site.backend()).beans(letters).start()) {
			if (store.hasEverything()) {
				await().during(Duration.ofMillis(300)).until(letters.headers::isEmpty);
				node.queue("letters").resumeTenant("Zo\u00eb");
			}
			await().atMost(PATIENCE).until(() -> !letters.headers.isEmpty());
			assertThat(letters.headers.get(0)).containsEntry("locale", "fr").containsEntry("tenant", "Zo\u00eb");
		}
	}

	private static void theResultAndTheIndexAreThere(Site site) {
		try (TestNode node = new TestNode(site.backend()).start()) {
			JobInfo label = node.queue("labels").list(JobState.SUCCEEDED, 0, 1).get(0);
			assertThat(label.payload()).isEqualTo('"' + LARGE + '"');
			assertThat(node.queue("labels").result(label.id(), Integer.class)).succeedsWithin(PATIENCE).isEqualTo(4200);
			assertThat(node.queue("letters").select().tagged("customer:7").count()).isOne();
			assertThat(node.queue("letters").select().tenant("Zo\u00eb").count()).isOne();
			assertThat(node.queue("codes").list(JobState.READY, 0, 10)).extracting(JobInfo::expiresAt)
				.containsExactly(Shop.DISTANT);
		}
	}

	private static void theWorkflowGoesOn(Site site) {
		try (TestNode node = new TestNode(site.backend()).beans(Workflow.class).start()) {
			JobQueue<String> checkouts = node.queue("checkouts");
			String id = checkouts.findByKey("order").orElseThrow().id();
			assertThat(checkouts.result(id, String.class)).succeedsWithin(PATIENCE).isEqualTo("receipt 4200 fragile");
			assertThat(node.bean(Workflow.class).done).isEmpty();
		}
	}

	static class Letters {

		private final List<Map<String, String>> headers = new CopyOnWriteArrayList<>();

		@QueueJob("letters")
		void send(String letter, JobContext job) {
			headers.add(job.headers());
		}

	}

	static class Workflow {

		private final List<String> done = new CopyOnWriteArrayList<>();

		@Autowired
		@Qualifier("labels")
		private ObjectProvider<JobQueue<String>> labels;

		@QueueJob(value = "checkouts", keepResult = "1d")
		String checkout(String order, JobSteps steps) throws Exception {
			String receipt = steps.run("charge", String.class, () -> {
				done.add("charged");
				return "receipt";
			});
			int length = steps.call("label", labels.getObject().job(LARGE), Integer.class);
			steps.run("ask", () -> done.add("asked"));
			steps.sleep("rest", Duration.ofSeconds(3));
			return receipt + " " + length + " " + steps.awaitSignal("note", String.class, PATIENCE).orElseThrow();
		}

		@QueueJob(value = "labels", keepResult = "1d")
		int print(String label) {
			done.add("printed");
			return label.length();
		}

	}

}
