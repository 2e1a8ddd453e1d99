package dev.queuejob.testing;

import dev.queuejob.JobContext;
import dev.queuejob.QueueJob;

/** What a test's handler does. */
@FunctionalInterface
public interface Script {

	void run(String payload, JobContext job) throws Throwable;

	/** The bean that runs a script for the queue <code>${test.queue}</code>. */
	class Handler {

		private final Script script;

		public Handler(Script script) {
			this.script = script;
		}

		@QueueJob("${test.queue}")
		void handle(String payload, JobContext job) throws Throwable {
			script.run(payload, job);
		}

	}

}
