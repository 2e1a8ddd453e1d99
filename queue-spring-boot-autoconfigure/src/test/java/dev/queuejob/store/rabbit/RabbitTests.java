package dev.queuejob.store.rabbit;

import dev.queuejob.store.JobStoreContract;
import dev.queuejob.store.TimerStoreContract;
import dev.queuejob.testing.RabbitBackend;
import dev.queuejob.timer.TimerProcessContract;
import dev.queuejob.timer.TimersContract;
import dev.queuejob.worker.CrashContract;
import dev.queuejob.worker.JobsContract;
import org.junit.jupiter.api.Nested;

/** The contracts on RabbitMQ. */
class RabbitTests {

	@Nested
	class Store extends JobStoreContract {

		Store() {
			super(RabbitBackend::new);
		}

	}

	@Nested
	class Jobs extends JobsContract {

		Jobs() {
			super(RabbitBackend::new);
		}

	}

	@Nested
	class Crashes extends CrashContract {

		Crashes() {
			super(RabbitBackend::new);
		}

	}

	@Nested
	class TimerState extends TimerStoreContract {

		TimerState() {
			super(RabbitBackend::new);
		}

	}

	@Nested
	class Timers extends TimersContract {

		Timers() {
			super(RabbitBackend::new);
		}

	}

	@Nested
	class TimerProcesses extends TimerProcessContract {

		TimerProcesses() {
			super(RabbitBackend::new, 1);
		}

	}

}
