package dev.queuejob.store.redis;

import dev.queuejob.store.JobDirectoryContract;
import dev.queuejob.store.JobStoreContract;
import dev.queuejob.store.KeysAndLimitsContract;
import dev.queuejob.store.TimerDirectoryContract;
import dev.queuejob.testing.RedisBackend;
import dev.queuejob.timer.RunTimeTimersContract;
import dev.queuejob.timer.TimerProcessContract;
import dev.queuejob.timer.TimersContract;
import dev.queuejob.worker.CrashContract;
import dev.queuejob.worker.JobsContract;
import dev.queuejob.worker.ManagedJobsContract;
import org.junit.jupiter.api.Nested;

/** The contracts on standalone Redis. */
class RedisTests {

	@Nested
	class Store extends JobStoreContract {

		Store() {
			super(RedisBackend::standalone);
		}

	}

	@Nested
	class Directory extends JobDirectoryContract {

		Directory() {
			super(RedisBackend::standalone);
		}

	}

	@Nested
	class KeysAndLimits extends KeysAndLimitsContract {

		KeysAndLimits() {
			super(RedisBackend::standalone);
		}

	}

	@Nested
	class Jobs extends JobsContract {

		Jobs() {
			super(RedisBackend::standalone);
		}

	}

	@Nested
	class ManagedJobs extends ManagedJobsContract {

		ManagedJobs() {
			super(RedisBackend::standalone);
		}

	}

	@Nested
	class Crashes extends CrashContract {

		Crashes() {
			super(RedisBackend::standalone);
		}

	}

	@Nested
	class TimerState extends TimerDirectoryContract {

		TimerState() {
			super(RedisBackend::standalone);
		}

	}

	@Nested
	class Timers extends TimersContract {

		Timers() {
			super(RedisBackend::standalone);
		}

	}

	@Nested
	class RunTimeTimers extends RunTimeTimersContract {

		RunTimeTimers() {
			super(RedisBackend::standalone);
		}

	}

	@Nested
	class TimerProcesses extends TimerProcessContract {

		TimerProcesses() {
			super(RedisBackend::standalone, 0);
		}

	}

}
