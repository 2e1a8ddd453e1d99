package dev.queuejob.testing;

import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The callback that an application writes by hand. */
public final class Commits {

	private Commits() {
	}

	/** Runs an action in the current transaction's {@code afterCommit} phase. */
	public static void thenRun(Runnable action) {
		TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {

			@Override
			public void afterCommit() {
				action.run();
			}

		});
	}

}
