package dev.queuejob.testing;

import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The callbacks that an application writes by hand. */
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

	/** Runs an action where a {@code @TransactionalEventListener} would run. */
	public static void onceEnded(Runnable action) {
		TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {

			@Override
			public void afterCompletion(int status) {
				action.run();
			}

		});
	}

}
