package dev.queuejob.internal.store.jdbc;

import java.util.ArrayList;
import java.util.List;

/** What a session keeps for a transaction that it has begun itself. */
final class OwnTransaction {

	private final List<Runnable> afterCommit = new ArrayList<>();

	private final List<Deferred> deferred = new ArrayList<>();

	private boolean hasSettings;

	void afterCommit(Runnable action) {
		afterCommit.add(action);
	}

	void committed() {
		afterCommit.forEach(Runnable::run);
	}

	void defer(String name, Parameters parameters) {
		deferred.add(new Deferred(name, parameters));
	}

	/** Returns the deferred statements in their order, and forgets them. */
	List<Deferred> takeDeferred() {
		List<Deferred> taken = List.copyOf(deferred);
		deferred.clear();
		return taken;
	}

	/**
	 * Returns the wrapper for the next statement. Settings that last until the
	 * transaction ends are sent only once.
	 */
	StatementWrapper next(StatementWrapper wrapper) {
		if (!wrapper.lastsForTransaction()) {
			return wrapper;
		}
		StatementWrapper needed = hasSettings ? StatementWrapper.NONE : wrapper;
		hasSettings = true;
		return needed;
	}

	/**
	 * A statement that has yet to be sent.
	 *
	 * @param name its name
	 * @param parameters its values
	 */
	record Deferred(String name, Parameters parameters) {
	}

}
