package dev.queuejob.store.jdbc;

import dev.queuejob.store.JobDirectoryContract;
import dev.queuejob.store.JobStoreContract;
import dev.queuejob.store.KeysAndLimitsContract;
import dev.queuejob.store.TimerDirectoryContract;
import dev.queuejob.testing.SqlBackend;
import org.junit.jupiter.api.Nested;

/** The store's contracts through MySQL's driver. */
class MysqlDriverTests {

	@Nested
	class Store extends JobStoreContract {

		Store() {
			super(SqlBackend::mysqlDriver);
		}

	}

	@Nested
	class Directory extends JobDirectoryContract {

		Directory() {
			super(SqlBackend::mysqlDriver);
		}

	}

	@Nested
	class KeysAndLimits extends KeysAndLimitsContract {

		KeysAndLimits() {
			super(SqlBackend::mysqlDriver);
		}

	}

	@Nested
	class TimerState extends TimerDirectoryContract {

		TimerState() {
			super(SqlBackend::mysqlDriver);
		}

	}

}
