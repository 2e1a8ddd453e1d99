package dev.queuejob.store.jdbc;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Locale;

import dev.queuejob.support.QueueSetupException;

/**
 * The databases that can hold jobs. Their SQL differs in the resource file of the same
 * name.
 */
public enum Dialect {

	POSTGRESQL, MYSQL, H2;

	/** Returns the dialect of a connection's database, or stops the start-up. */
	static Dialect of(Connection connection) throws SQLException {
		DatabaseMetaData database = connection.getMetaData();
		String product = database.getDatabaseProductName();
		int version = database.getDatabaseMajorVersion() * 100 + database.getDatabaseMinorVersion();
		Dialect dialect = switch (product) {
			case "PostgreSQL" -> (version >= 1200) ? POSTGRESQL : null;
			case "MySQL" -> (version >= 800 || database.getDatabaseProductVersion().contains("MariaDB")) ? MYSQL : null;
			case "MariaDB" -> (version >= 1006) ? MYSQL : null;
			case "H2" -> (version >= 202) ? H2 : null;
			default -> null;
		};
		if (dialect == null) {
			throw new QueueSetupException(
					"Jobs cannot be kept in " + product + " " + database.getDatabaseProductVersion() + ".",
					"Use PostgreSQL 12, MySQL 8, MariaDB 10.6 or H2 2.2, or a later version, or choose another queue.backend.");
		}
		return dialect;
	}

	/** Returns the name that this dialect's resource files carry. */
	public String id() {
		return name().toLowerCase(Locale.ROOT);
	}

}
