package dev.queuejob.internal.store.jdbc;

/**
 * What surrounds each statement of a session, and travels with it to the server.
 *
 * @param before a clause, a query with its semicolon, or nothing
 * @param after a semicolon and a query, or nothing
 */
record StatementWrapper(String before, String after) {

	static final StatementWrapper NONE = new StatementWrapper("", "");

	private static final String SET_STATEMENT = "set statement ";

	/** MariaDB ignores the outer of two "set statement" clauses, so they become one. */
	String around(String statement) {
		if (before.startsWith(SET_STATEMENT) && statement.startsWith(SET_STATEMENT)) {
			return before.replace(" for ", ", ") + statement.substring(SET_STATEMENT.length()) + after;
		}
		return before + statement + after;
	}

	/** Returns whether another result comes ahead of the statement's own. */
	boolean startsWithQuery() {
		return before.endsWith(";");
	}

	/** Returns whether it makes settings that nothing undoes before the commit. */
	boolean lastsForTransaction() {
		return startsWithQuery() && after.isEmpty();
	}

}
