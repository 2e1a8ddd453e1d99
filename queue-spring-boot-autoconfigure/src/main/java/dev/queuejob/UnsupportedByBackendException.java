package dev.queuejob;

/** Refuses something that a queue's backend cannot do, and says what to do instead. */
public class UnsupportedByBackendException extends UnsupportedOperationException {

	/**
	 * Creates the refusal.
	 * @param backend the backend's name
	 * @param what completes "The backend cannot ..."
	 * @param wayOut a sentence that says what to do instead
	 */
	public UnsupportedByBackendException(String backend, String what, String wayOut) {
		super("The " + backend + " backend cannot " + what + ". " + wayOut);
	}

}
