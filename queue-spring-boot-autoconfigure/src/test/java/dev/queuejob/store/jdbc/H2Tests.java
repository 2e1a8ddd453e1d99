package dev.queuejob.store.jdbc;

import dev.queuejob.store.JobDirectoryContract;
import dev.queuejob.store.JobStoreContract;
import dev.queuejob.store.KeysAndLimitsContract;
import dev.queuejob.store.TimerDirectoryContract;
import dev.queuejob.testing.SqlBackend;
import dev.queuejob.timer.RunTimeTimersContract;
import dev.queuejob.worker.JobsContract;
import dev.queuejob.worker.ManagedJobsContract;
import org.junit.jupiter.api.Nested;

/** The contracts on H2. */
class H2Tests {

	@Nested
	class Store extends JobStoreContract {

		Store() {
			super(SqlBackend::h2);
		}

	}

	@Nested
	class Directory extends JobDirectoryContract {

		Directory() {
			super(SqlBackend::h2);
		}

	}

	@Nested
	class KeysAndLimits extends KeysAndLimitsContract {

		KeysAndLimits() {
			super(SqlBackend::h2);
		}

	}

	@Nested
	class Jobs extends JobsContract {

		Jobs() {
			super(SqlBackend::h2);
		}

	}

	@Nested
	class ManagedJobs extends ManagedJobsContract {

		ManagedJobs() {
			super(SqlBackend::h2);
		}

	}

	@Nested
	class Callbacks extends CallbacksContract {

		Callbacks() {
			super(SqlBackend::h2);
		}

	}

	@Nested
	class Transactions extends TransactionsContract {

		Transactions() {
			super(SqlBackend::h2);
		}

	}

	@Nested
	class Tables extends SchemaContract {

		Tables() {
			super(SqlBackend::h2, Dialect.H2);
		}

	}

	@Nested
	class TimerState extends TimerDirectoryContract {

		TimerState() {
			super(SqlBackend::h2);
		}

	}

	@Nested
	class RunTimeTimers extends RunTimeTimersContract {

		RunTimeTimers() {
			super(SqlBackend::h2);
		}

	}

}
