package dev.queuejob.internal.store.rabbit;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Envelope;
import com.rabbitmq.client.ShutdownSignalException;
import dev.queuejob.internal.store.Delivery;
import dev.queuejob.internal.store.NewJob;
import dev.queuejob.internal.store.Subscription;
import dev.queuejob.internal.store.Transition;
import dev.queuejob.internal.store.Wakeups;
import dev.queuejob.internal.support.Heap;
import dev.queuejob.internal.support.Outage;
import dev.queuejob.internal.support.QueueSetupException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One queue's consumers on one channel, for as long as that channel lives. When it
 * closes, the broker takes back every job that it has delivered there.
 */
final class QueueConsumer extends DefaultConsumer {

	private static final Logger logger = LoggerFactory.getLogger(QueueConsumer.class);

	/** The protocol has 16 bits for it. */
	private static final int MAX_PREFETCH = 65_535;

	private final Subscription subscription;

	private final Topology topology;

	private final Publisher publisher;

	private final int consumers;

	private final Wakeups wakeups;

	private final Acknowledgements acknowledgements;

	private final Outage republishing;

	private final Queue<Receipt> arrived = new ConcurrentLinkedQueue<>();

	private final Queue<Long> unreadable = new ConcurrentLinkedQueue<>();

	private final Map<Long, CompletableFuture<Boolean>> replacing = new ConcurrentHashMap<>();

	private final RedeliveryDelays redeliveryDelays = new RedeliveryDelays(ThreadLocalRandom.current());

	private final List<String> consumerTags = new ArrayList<>();

	private final long openedAt = System.nanoTime();

	private final AtomicBoolean cancelled = new AtomicBoolean();

	private volatile @Nullable QueueSetupException refusal;

	private volatile boolean handingBack;

	private volatile boolean abandoned;

	private volatile long acknowledgedAt = System.nanoTime() - TimeUnit.HOURS.toNanos(1);

	QueueConsumer(Channel channel, Subscription subscription, Topology topology, Publisher publisher,
			ConsumerLimit limit, Wakeups wakeups) {
		super(channel);
		this.subscription = subscription;
		this.topology = topology;
		this.publisher = publisher;
		this.consumers = Math.min(subscription.concurrency(), limit.get());
		this.wakeups = wakeups;
		this.acknowledgements = new Acknowledgements(channel);
		this.republishing = new Outage("put jobs of queue '" + subscription.queue() + "' back on RabbitMQ");
		// A delivery may arrive after its consumer has been cancelled.
		channel.setDefaultConsumer(this);
		channel.addShutdownListener(limit::learnFrom);
		channel.addShutdownListener(this::closed);
	}

	/**
	 * Starts the consumers, unless they are running. There is one for each unit of
	 * concurrency up to the {@link ConsumerLimit}, and beyond it they share the units.
	 */
	synchronized void start() throws IOException {
		long prefetch = topology.options(subscription.queue()).prefetchFor(subscription);
		while (consumerTags.size() < consumers) {
			handingBack = false;
			int units = (subscription.concurrency() + consumerTags.size()) / consumers;
			getChannel().basicQos((int) Math.min(units * prefetch, MAX_PREFETCH), false);
			consumerTags.add(getChannel().basicConsume(topology.ready(subscription.queue()), false, this));
		}
	}

	/** Ends the consumers and hands back what is unclaimed. Claimed jobs stay held. */
	synchronized void stop() throws IOException {
		while (!consumerTags.isEmpty()) {
			getChannel().basicCancel(consumerTags.remove(consumerTags.size() - 1));
		}
		handingBack = true;
		handBackArrived();
		for (Long tag = unreadable.poll(); tag != null; tag = unreadable.poll()) {
			acknowledgements.requeue(tag);
		}
	}

	/**
	 * Closes the channel if it has held no job for this long, which costs nothing. Only a
	 * new channel helps consumers to which the broker has silently stopped delivering.
	 * @see Topology#REDECLARE_AFTER
	 */
	synchronized void closeIfIdle(Duration limit) throws IOException {
		long now = System.nanoTime();
		if (Math.min(now - openedAt, now - acknowledgedAt) > limit.toNanos() && holdsNothing()) {
			stop();
			if (holdsNothing()) {
				getChannel().abort();
			}
		}
	}

	/** Returns whether the jobs that it delivered are still held. */
	boolean isAlive() {
		return ReconnectingConnection.isOpen(getChannel()) && !abandoned;
	}

	/** Returns whether copies cannot be published at the moment. */
	boolean isHeldUp() {
		return publisher.isBlocked() || republishing.cause() != null;
	}

	/** Returns why it must be stopped, if a message in a newer format has arrived. */
	@Nullable QueueSetupException refusal() {
		return refusal;
	}

	boolean holdsNothing() {
		return acknowledgements.areAllSent();
	}

	boolean hasArrivals() {
		return !arrived.isEmpty();
	}

	List<Delivery> take(int maxJobs, int maxBytes) {
		List<Delivery> deliveries = new ArrayList<>();
		Instant now = Instant.now();
		long bytes = 0;
		while (deliveries.size() < maxJobs && bytes < maxBytes) {
			Receipt receipt = arrived.poll();
			if (receipt == null) {
				break;
			}
			deliveries.add(receipt.message().delivery(now, receipt));
			bytes += receipt.message().payload().length;
		}
		return deliveries;
	}

	/** Returns whether the acknowledgements have left while the jobs were still held. */
	boolean acknowledge(Collection<Long> tags) {
		try {
			acknowledgements.send(tags);
			acknowledgedAt = System.nanoTime();
			return isAlive();
		}
		catch (IOException | ShutdownSignalException ex) {
			return false;
		}
	}

	/** Returns {@link System#nanoTime()} as of the last acknowledgement. */
	long acknowledgedAt() {
		return acknowledgedAt;
	}

	/**
	 * Publishes a job's end event and its copy until both are confirmed, and only then
	 * acknowledges the original. The event leaves first, so a node that is killed in
	 * between stores no dead letter without it.
	 * @return completes with {@code false} if the broker took the original back first
	 */
	CompletableFuture<Boolean> replace(long tag, @Nullable NewJob endEvent, @Nullable Publication copy) {
		CompletableFuture<Boolean> replaced = new CompletableFuture<>();
		replacing.put(tag, replaced);
		replaced.thenRun(() -> replacing.remove(tag));
		Publication event = (endEvent != null)
				? JobMessage.first(endEvent, topology.options(endEvent.queue()), Instant.now()) : null;
		List<Publication> messages = Stream.of(event, copy).filter(Objects::nonNull).toList();
		tryToReplace(tag, messages, replaced);
		return replaced;
	}

	private void tryToReplace(long tag, List<Publication> messages, CompletableFuture<Boolean> replaced) {
		if (!isAlive()) {
			replaced.complete(false);
			return;
		}
		List<CompletableFuture<Void>> sent = messages.stream().map(publisher::send).toList();
		BoundedWaits.all(sent).whenComplete((stored, failure) -> {
			if (failure == null) {
				republishing.over();
				replaced.complete(acknowledge(List.of(tag)));
			}
			else {
				List<Publication> failed = IntStream.range(0, sent.size())
					.filter((i) -> sent.get(i).isCompletedExceptionally())
					.mapToObj(messages::get)
					.toList();
				// Combining futures wraps their failure.
				Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
				BoundedWaits.after(republishing.failed(cause), () -> tryToReplace(tag, failed, replaced));
			}
		});
	}

	/** Returns whether a replacement is in progress and can be expected to finish. */
	boolean isReplacing() {
		return !replacing.isEmpty() && !isHeldUp();
	}

	@Override
	public void handleDelivery(String consumerTag, Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
		long tag = envelope.getDeliveryTag();
		try {
			acknowledgements.expect(tag);
			receive(tag, JobMessage.read(subscription.queue(), properties, body, Instant.now()),
					envelope.isRedeliver());
		}
		catch (QueueSetupException ex) {
			unreadable.add(tag);
			refusal = ex;
			wakeups.changed(subscription.queue());
		}
		catch (OutOfMemoryError ex) {
			// The next poll gives up the connection, and the broker takes the job back.
			Heap.noteIfFull(ex);
		}
	}

	private void receive(long tag, JobMessage message, boolean redelivered) {
		if (redelivered) {
			replace(tag, null, message.afterCrash(redeliveryDelays.next(message.history().crashes())));
			return;
		}
		arrived.add(new Receipt(this, tag, message));
		if (handingBack) {
			handBackArrived();
		}
		else {
			wakeups.ready(subscription.queue());
		}
	}

	/**
	 * Publishes copies, because a requeued message would look like a crashed worker's.
	 */
	private void handBackArrived() {
		for (Receipt receipt = arrived.poll(); receipt != null; receipt = arrived.poll()) {
			receipt.replace(Transition.HAND_BACK);
		}
	}

	@Override
	public void handleCancel(String consumerTag) {
		if (!cancelled.getAndSet(true)) {
			logger.warn("RabbitMQ cancelled a consumer of queue '{}'. Either the queue was deleted, or a job was held "
					+ "for longer than the broker's consumer_timeout.", subscription.queue());
			BoundedWaits.after(Topology.REDECLARE_AFTER, () -> {
				abandoned = true;
				wakeups.changed(subscription.queue());
			});
		}
	}

	private void closed(ShutdownSignalException cause) {
		arrived.clear();
		replacing.values().forEach((replaced) -> replaced.complete(false));
		if (BrokerErrors.reason(cause).contains("delivery acknowledgement")) {
			logger.error(
					"RabbitMQ took back the jobs of queue '{}', because one was held for longer than the broker's "
							+ "consumer_timeout. Raise that, or set the queue's timeout below it.",
					subscription.queue());
		}
		if (!cause.isInitiatedByApplication()) {
			wakeups.changed(subscription.queue());
		}
	}

}
