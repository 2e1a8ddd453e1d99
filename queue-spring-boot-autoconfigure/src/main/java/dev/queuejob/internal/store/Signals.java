package dev.queuejob.internal.store;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;

import dev.queuejob.internal.support.Loop;
import org.jspecify.annotations.Nullable;

import org.springframework.util.StringUtils;

/**
 * Spreads wake-ups: to this node's workers at once, and to other nodes from a thread of
 * its own, coalesced, so that no enqueue waits for them.
 */
public final class Signals implements AutoCloseable {

	/** The pause after a broadcast. Signals that arrive during it are sent together. */
	private static final long GAP = TimeUnit.MILLISECONDS.toNanos(3);

	private static final int SIGNALS_PER_MESSAGE = 50;

	private final String node = Long.toHexString(ThreadLocalRandom.current().nextLong());

	private final List<Wakeups> listeners = new CopyOnWriteArrayList<>();

	private final Set<Signal> unsent = ConcurrentHashMap.newKeySet();

	private final Set<String> localQueues = ConcurrentHashMap.newKeySet();

	private final @Nullable Loop sender;

	private volatile long coalesceUntil = System.nanoTime();

	/**
	 * Starts with no listeners.
	 * @param broadcast gets a message of under 6,000 ASCII characters to {@link #receive}
	 * on other nodes; {@code null} if the store has no way to
	 */
	public Signals(String backend, @Nullable Consumer<String> broadcast) {
		this.sender = (broadcast != null)
				? new Loop("queue-signals-" + backend, "wake other nodes through " + backend, () -> flush(broadcast))
				: null;
		if (sender != null) {
			sender.start();
		}
	}

	public boolean reachOtherNodes() {
		return sender != null;
	}

	public void add(Wakeups listener) {
		listeners.add(listener);
	}

	public void remove(Wakeups listener) {
		listeners.remove(listener);
	}

	/** Makes {@link #send} leave other nodes out of a queue's signals. */
	public void keepLocal(String queue) {
		localQueues.add(queue);
	}

	public void send(Signal signal) {
		deliver(signal);
		if (sender != null && !unsent.contains(signal) && !localQueues.contains(signal.queue()) && unsent.add(signal)) {
			sender.wake();
		}
	}

	/**
	 * Sends a signal with the write that it is about, which saves other nodes a round
	 * trip.
	 * @param write makes the write, and then broadcasts the message that it is given. The
	 * message is {@code null} just after another broadcast, when the signal is coalesced
	 * and sent later.
	 */
	public void sendWith(Signal signal, Consumer<@Nullable String> write) {
		if (System.nanoTime() - coalesceUntil < 0) {
			write.accept(null);
			send(signal);
		}
		else {
			write.accept(broadcasting(List.of(signal)));
			deliver(signal);
		}
	}

	/** Takes a broadcast message. This node's own are passed over. */
	public void receive(String message) {
		String[] words = StringUtils.tokenizeToStringArray(message, " ");
		for (int i = 1; i < words.length && !words[0].equals(node); i++) {
			deliver(new Signal(words[i].substring(1), words[i].charAt(0) == '+'));
		}
	}

	private void deliver(Signal signal) {
		for (Wakeups listener : listeners) {
			if (signal.ready()) {
				listener.ready(signal.queue());
			}
			else {
				listener.changed(signal.queue());
			}
		}
	}

	private Duration flush(Consumer<String> broadcast) {
		List<Signal> signals = unsent.stream().limit(SIGNALS_PER_MESSAGE).toList();
		if (signals.isEmpty()) {
			return Loop.UNTIL_WOKEN;
		}
		signals.forEach(unsent::remove);
		try {
			broadcast.accept(broadcasting(signals));
		}
		catch (RuntimeException ex) {
			unsent.addAll(signals);
			throw ex;
		}
		Loop.pause(GAP);
		return Duration.ZERO;
	}

	/** Notes that these signals are leaving, and returns their message. */
	private String broadcasting(List<Signal> signals) {
		coalesceUntil = System.nanoTime() + 2 * GAP;
		return signals.stream()
			.map((signal) -> (signal.ready() ? "+" : "~") + signal.queue())
			.collect(Collectors.joining(" ", node + " ", ""));
	}

	@Override
	public void close() {
		if (sender != null) {
			sender.stop(Duration.ofMillis(200));
		}
	}

}
