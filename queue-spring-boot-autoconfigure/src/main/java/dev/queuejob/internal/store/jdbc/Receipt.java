package dev.queuejob.internal.store.jdbc;

import java.security.SecureRandom;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

import dev.queuejob.internal.store.Delivery;

/** The proof of a claim on a row. */
final class Receipt {

	private final Claimed claimed;

	private final int priority;

	private final boolean keyed;

	private final boolean ordered;

	private final boolean mayHaveEntries;

	private final AtomicBoolean ended = new AtomicBoolean();

	/**
	 * Adds a row to a claim.
	 * @param keyed whether it has a unique key or a replace key
	 * @param ordered whether it holds the turn of an order key
	 * @param mayHaveEntries whether it has been claimed before, or has been given journal
	 * entries
	 */
	Receipt(Claimed claimed, int priority, boolean keyed, boolean ordered, boolean mayHaveEntries) {
		this.claimed = claimed;
		this.priority = priority;
		this.keyed = keyed;
		this.ordered = ordered;
		this.mayHaveEntries = mayHaveEntries;
		claimed.open.incrementAndGet();
		claimed.hasReruns |= mayHaveEntries;
	}

	static Receipt of(Delivery delivery) {
		return (Receipt) delivery.receipt();
	}

	long claim() {
		return claimed.number();
	}

	/** Returns whether no job of its claim has been claimed before. */
	boolean isOfFirstRuns() {
		return !claimed.hasReruns;
	}

	int priority() {
		return priority;
	}

	boolean keyed() {
		return keyed;
	}

	boolean ordered() {
		return ordered;
	}

	boolean mayHaveEntries() {
		return mayHaveEntries;
	}

	/**
	 * Notes that the row is no longer held, and returns whether its claim now holds none.
	 */
	boolean isLastToEnd() {
		return !ended.getAndSet(true) && claimed.open.decrementAndGet() == 0;
	}

	/** The rows that were claimed together. They share a random number. */
	static final class Claimed {

		private static final Random NUMBERS = new SecureRandom();

		private final long number = NUMBERS.nextLong();

		private final AtomicInteger open = new AtomicInteger();

		private boolean hasReruns;

		long number() {
			return number;
		}

	}

}
