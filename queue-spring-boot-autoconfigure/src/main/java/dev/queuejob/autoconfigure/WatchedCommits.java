package dev.queuejob.autoconfigure;

import java.util.ArrayList;
import java.util.List;

import dev.queuejob.store.CommitWatch;

import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;

/**
 * Gives each transaction manager a {@link CommitWatch}. As a bean, it would reach only
 * those that Boot creates.
 */
final class WatchedCommits implements BeanPostProcessor {

	@Override
	public Object postProcessBeforeInitialization(Object bean, String name) {
		if (bean instanceof AbstractPlatformTransactionManager manager) {
			// The manager's own collection may be unmodifiable.
			List<TransactionExecutionListener> listeners = new ArrayList<>(manager.getTransactionExecutionListeners());
			listeners.add(new CommitWatch());
			manager.setTransactionExecutionListeners(listeners);
		}
		return bean;
	}

}
