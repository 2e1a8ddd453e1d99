package dev.queuejob.store.rabbit;

import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

import dev.queuejob.support.Loop;

import org.springframework.core.task.SimpleAsyncTaskExecutor;

/** Bounded waits, since a broker in trouble may never answer. */
final class Waits {

	private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

	private Waits() {
	}

	/** Returns whether the future has ended, well or badly, in time. */
	static boolean within(Duration limit, Future<?> future) {
		try {
			future.get(limit.toNanos(), TimeUnit.NANOSECONDS);
			return true;
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
			return false;
		}
		catch (ExecutionException | TimeoutException ex) {
			return future.isDone();
		}
	}

	/** Returns whether the condition has come to hold in time. */
	static boolean until(Duration limit, Condition condition) throws IOException {
		long end = System.nanoTime() + limit.toNanos();
		while (!condition.holds()) {
			if (end - System.nanoTime() <= 0 || Thread.currentThread().isInterrupted()) {
				return false;
			}
			Loop.pause(POLL_NANOS);
		}
		return true;
	}

	static CompletableFuture<Void> all(Collection<? extends CompletableFuture<?>> futures) {
		return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new));
	}

	/** Runs a task that does not block, later. */
	static void after(Duration delay, Runnable task) {
		CompletableFuture.delayedExecutor(delay.toNanos(), TimeUnit.NANOSECONDS, Runnable::run).execute(task);
	}

	static CompletableFuture<Void> inBackground(Runnable task) {
		SimpleAsyncTaskExecutor threads = new SimpleAsyncTaskExecutor("queue-rabbitmq-closing-");
		threads.setDaemon(true);
		return threads.submitCompletable(task);
	}

	/** A question to the broker. */
	@FunctionalInterface
	interface Condition {

		boolean holds() throws IOException;

	}

}
