package dev.queuejob.store.jdbc;

/**
 * What surrounds each statement of a session, and travels with it to the server.
 *
 * @param before a clause, a query with its semicolon, or nothing
 * @param after a semicolon and a query, or nothing
 */
record Frame(String before, String after) {

	static final Frame NONE = new Frame("", "");

	String around(String statement) {
		return before + statement + after;
	}

	/** Returns whether another result comes ahead of the statement's own. */
	boolean startsWithQuery() {
		return before.endsWith(";");
	}

}
