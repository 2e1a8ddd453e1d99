package dev.queuejob.internal.store.jdbc;

/**
 * What surrounds each statement of a session, and travels with it to the server.
 *
 * @param before a clause, a query with its semicolon, or nothing
 * @param after a semicolon and a query, or nothing
 */
record StatementWrapper(String before, String after) {

	static final StatementWrapper NONE = new StatementWrapper("", "");

	String around(String statement) {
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
