package dev.queuejob.internal.store.rabbit;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Function;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.ShutdownSignalException;
import dev.queuejob.internal.support.Loop;
import org.jspecify.annotations.Nullable;

/**
 * One pass through a queue. The broker cannot show a message without delivering it, and
 * deletes one that has been returned more often than a policy's {@code delivery-limit}.
 * So a message is held until the end and requeued only where that is not counted.
 * Otherwise it is renewed: replaced by a copy, whose count starts again.
 */
final class QueueScan {

	private static final int WINDOW = 200;

	/** Marks a pass's own copies, which a priority can put ahead of unread messages. */
	private static final String RENEWED_BY = "x-queue-pass";

	private final String id = UUID.randomUUID().toString();

	private final Channel channel;

	private final String name;

	private final Function<Delivery, Route> wayBack;

	private final boolean requeueCounted;

	private final Duration timeout;

	private final BiConsumer<Delivery, QueueScan> visitor;

	private final Acknowledgements acknowledgements;

	private final UnconfirmedCopies copies;

	/** The tags to acknowledge at the end of this window. */
	private final List<Long> toAcknowledge = new ArrayList<>();

	private long seen;

	private long removed;

	/** The message that is being shown, until the visitor replaces or removes it. */
	private @Nullable Delivery undecided;

	private boolean stopped;

	private @Nullable Throwable failure;

	/** Takes a channel whose connection does nothing else. */
	QueueScan(Channel channel, String name, Function<Delivery, Route> wayBack, Publisher publisher, Duration timeout,
			BiConsumer<Delivery, QueueScan> visitor) {
		this.channel = channel;
		this.name = name;
		this.wayBack = wayBack;
		this.requeueCounted = isRequeueCounted(channel);
		this.timeout = timeout;
		this.visitor = visitor;
		this.acknowledgements = new Acknowledgements(channel);
		this.copies = new UnconfirmedCopies(publisher, timeout);
	}

	/** From 4.3, a {@code basic.nack} does not count towards the delivery limit. */
	static boolean isRequeueCounted(Channel channel) {
		return !BrokerVersion.isAtLeast(BrokerVersion.of(channel), "4.3");
	}

	/** Returns how many messages the visitor removed or replaced. */
	long run() throws IOException {
		GetResponse first = channel.basicGet(name, false);
		if (first == null) {
			return 0;
		}
		long total = first.getMessageCount() + 1L;
		show(new Delivery(first.getEnvelope(), first.getProps(), first.getBody()));
		settle();
		while (seen < total && !stopped) {
			showNext((int) Math.min(WINDOW, total - seen));
			settle();
		}
		if (!acknowledgements.areAllSent()) {
			// Acknowledgements with gaps between them can be held back by the broker. A
			// get is answered only after they are stored.
			channel.basicGet(name, false);
			channel.basicNack(0, true, true);
			Loop.waitUntil(() -> waiting() >= total - removed, timeout);
		}
		if (failure != null) {
			throw (failure instanceof RuntimeException unchecked && !(failure instanceof ShutdownSignalException))
					? unchecked : BrokerErrors.translate(activity(), failure);
		}
		return removed;
	}

	/** Removes the message that is being shown, once its copy is stored. */
	void replace(Publication copy) {
		Delivery message = decide();
		long tag = tagOf(message);
		copies.send(copy, () -> {
			toAcknowledge.add(tag);
			removed++;
		}, (cause) -> {
			fail(cause);
			if (requeueCounted) {
				renew(message);
			}
		});
	}

	/** Removes the message that is being shown. */
	void remove() {
		toAcknowledge.add(tagOf(decide()));
		removed++;
	}

	/** Returns about how many bytes the message that is being shown has. */
	long messageSize() {
		Delivery message = Objects.requireNonNull(undecided);
		return (long) message.getBody().length + UnconfirmedCopies.headersOf(message).toString().length();
	}

	private Delivery decide() {
		Delivery message = Objects.requireNonNull(undecided);
		undecided = null;
		return message;
	}

	/** Shows no more messages. */
	void stop() {
		stopped = true;
	}

	/**
	 * Defers a failure: closing the channel would count a return for each held message.
	 */
	private void fail(Throwable cause) {
		stop();
		if (failure == null) {
			failure = cause;
		}
	}

	/**
	 * The visitor runs on the thread that reads the socket, so large messages wait at the
	 * broker and not in this heap.
	 */
	private void showNext(int count) throws IOException {
		AtomicInteger shown = new AtomicInteger();
		CompletableFuture<Void> ended = new CompletableFuture<>();
		channel.basicQos(count, false);
		String consumer = channel.basicConsume(name, false, (tag, message) -> {
			if (!ended.isDone()) {
				show(message);
				if (shown.incrementAndGet() == count) {
					ended.complete(null);
				}
			}
		}, (tag) -> ended.completeExceptionally(new IOException("It has been deleted")),
				(tag, cause) -> ended.completeExceptionally(cause));
		for (int before = 0; !BoundedWaits.within(timeout, ended); before = shown.get()) {
			if (shown.get() == before) {
				ended.completeExceptionally(
						new IOException("Its messages did not arrive within queue.rabbitmq.timeout"));
				break;
			}
		}
		BoundedWaits.requireSuccess(activity(), ended);
		channel.basicCancel(consumer);
	}

	private void show(Delivery message) {
		acknowledgements.expect(tagOf(message));
		undecided = message;
		Map<String, Object> headers = UnconfirmedCopies.headersOf(message);
		if (!stopped && !id.equals(String.valueOf(headers.get(RENEWED_BY)))) {
			seen++;
			try {
				visitor.accept(message, this);
			}
			catch (RuntimeException ex) {
				fail(ex);
			}
		}
		// A lost connection counts on every version, so what has met one is renewed too.
		boolean counted = headers.get("x-delivery-count") instanceof Number count && count.longValue() > 0;
		if (undecided != null && (requeueCounted || counted)) {
			renew(message);
		}
	}

	/** A message that the broker now finds too large can only be requeued. */
	private void renew(Delivery message) {
		long tag = tagOf(message);
		copies.send(
				Publication.along(wayBack.apply(message),
						UnconfirmedCopies.propertiesOf(message, Map.of(RENEWED_BY, id)), message.getBody()),
				() -> toAcknowledge.add(tag), (cause) -> {
					if (requeueCounted && BrokerErrors.replyCode(cause) != AMQP.PRECONDITION_FAILED) {
						fail(cause);
					}
				});
	}

	/** Runs between windows, since an acknowledgement makes room for another delivery. */
	private void settle() throws IOException {
		copies.await();
		acknowledgements.send(toAcknowledge);
		toAcknowledge.clear();
	}

	private long waiting() {
		try {
			return channel.messageCount(name);
		}
		catch (IOException ex) {
			throw BrokerErrors.translate("count queue '" + name + "'", ex);
		}
	}

	private String activity() {
		return "go through queue '" + name + "'";
	}

	private static long tagOf(Delivery message) {
		return message.getEnvelope().getDeliveryTag();
	}

}
