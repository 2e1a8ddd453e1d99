package dev.queuejob.store;

import org.springframework.core.PriorityOrdered;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Tells when the thread's transaction has committed. Inside an {@code afterCommit}
 * callback it still looks open, and Spring would only log the failure of anything that is
 * put off until its end.
 */
public final class CommitWatch implements TransactionExecutionListener {

	private static final ThreadLocal<Boolean> committed = new ThreadLocal<>();

	/** It cannot tell for a transaction manager that does not have this listener. */
	static boolean hasSeenCommit() {
		return committed.get() != null;
	}

	@Override
	public void beforeCommit(TransactionExecution transaction) {
		if (transaction.isNewTransaction() && TransactionSynchronizationManager.isSynchronizationActive()) {
			TransactionSynchronizationManager.registerSynchronization(new FirstCallback());
		}
	}

	private static final class FirstCallback implements TransactionSynchronization, PriorityOrdered {

		private boolean called;

		@Override
		public int getOrder() {
			return HIGHEST_PRECEDENCE;
		}

		@Override
		public void afterCommit() {
			called = true;
			committed.set(true);
		}

		/** A later callback may start a transaction of its own. */
		@Override
		public void suspend() {
			committed.remove();
		}

		@Override
		public void resume() {
			if (called) {
				committed.set(true);
			}
		}

		@Override
		public void afterCompletion(int status) {
			committed.remove();
		}

	}

}
