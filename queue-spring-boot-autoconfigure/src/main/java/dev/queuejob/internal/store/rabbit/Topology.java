package dev.queuejob.internal.store.rabbit;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.BuiltinExchangeType;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import dev.queuejob.internal.store.CompanionQueues;
import dev.queuejob.internal.support.QueueSetupException;
import dev.queuejob.internal.support.Text;
import org.jspecify.annotations.Nullable;

/**
 * The queues and exchanges of one namespace. Those that belong to no job queue begin with
 * an underscore, as no job queue's name does. No retry or delay setting is a queue
 * argument, since the broker never lets an argument change.
 */
final class Topology {

	/**
	 * How long to leave a deleted queue deleted. If it comes back at once, 3.10 moves its
	 * consumers to the new queue without telling them, and they never get a message.
	 */
	static final Duration REDECLARE_AFTER = Duration.ofSeconds(1);

	private static final List<String> SUFFIXES = List.of(".dead", ".dead.lock", ".dead.count", ".paused");

	/** Too high to be reached. -1 means no limit on 4.x, but makes 3.10 drop messages. */
	private static final int DELIVERY_LIMIT = 1_000_000_000;

	private static final Duration LONGEST_CREATION = Duration.ofSeconds(5);

	/** The latest declaration in progress of each queue, in the whole process. */
	private static final Map<String, CompletableFuture<Void>> DECLARING = new ConcurrentHashMap<>();

	private final String namespace;

	private final Function<String, QueueOptions> configured;

	private final Map<String, QueueOptions> options = new ConcurrentHashMap<>();

	private final DelayLevels delayLevels;

	private final DelayLevels highPriorityLevels;

	Topology(String namespace, Function<String, QueueOptions> options) {
		this.namespace = namespace;
		this.configured = options;
		this.delayLevels = new DelayLevels(namespace, due());
		this.highPriorityLevels = new DelayLevels(namespace + "._high", due());
	}

	/** A companion queue has the options of its owner. */
	QueueOptions options(String queue) {
		return options.computeIfAbsent(queue, (name) -> configured.apply(CompanionQueues.ownerOf(name)));
	}

	/** Returns the job queues that this node has used. The protocol cannot list them. */
	Set<String> knownQueues() {
		return Set.copyOf(options.keySet());
	}

	/**
	 * High priorities have their own levels. RabbitMQ 4.0 to 4.2 would put them at the
	 * head of a level, and expire nothing behind them until their own time is up.
	 */
	DelayLevels delayLevelsFor(@Nullable Integer priority) {
		return (priority != null && priority >= QueueOptions.HIGH) ? highPriorityLevels : delayLevels;
	}

	/** Keeps a queue named {@code order.paused} apart from the pause of {@code order}. */
	String ready(String queue) {
		boolean ambiguous = SUFFIXES.stream().anyMatch(queue::endsWith);
		return namespace + "." + (ambiguous ? withoutDots(queue) : queue.replace('~', '+'));
	}

	/**
	 * Writes {@code ~} for each dot. So the {@code ~} of a companion queue is always
	 * written {@code +}, or {@code order~dead} would get the jobs of {@code order.dead}.
	 */
	static String withoutDots(String queue) {
		return queue.replace('~', '+').replace('.', '~');
	}

	static String withDots(String word) {
		return word.replace('~', '.').replace('+', '~');
	}

	String dead(String queue) {
		return ready(queue) + ".dead";
	}

	/** Returns the queue that holds a message for as long as a job queue is paused. */
	String paused(String queue) {
		return ready(queue) + ".paused";
	}

	/** Returns the exchange that tells workers of a pause or its end. */
	String signals() {
		return namespace + "._signals";
	}

	/** Returns where delayed jobs stay if their queue is missing when they fall due. */
	String unrouted() {
		return namespace + "._unrouted";
	}

	/** The routing key is all that tells which queue such a job belongs to. */
	Route backToUnrouted(Delivery message) {
		return new Route(unrouted(), message.getEnvelope().getRoutingKey(), true);
	}

	/** Returns the queue that holds the state of the timers. */
	String timers() {
		return namespace + "._timers";
	}

	private String due() {
		return namespace + "._due";
	}

	Route route(Publication publication) {
		String queue = publication.queue();
		Duration delay = publication.delay();
		return switch (publication.place()) {
			case READY -> (DelayLevels.levelsFor(delay) > 0)
					? delayLevelsFor(publication.priority()).route(queue, delay) : Route.toQueue(ready(queue));
			case DEAD -> Route.toQueue(dead(queue));
			case PAUSED -> Route.toQueue(paused(queue));
			case SIGNALS -> new Route(signals(), queue, false);
			case ROUTED -> Objects.requireNonNull(publication.route());
		};
	}

	/**
	 * Declares all that a job queue needs, apart from the delay levels. The broker writes
	 * a new quorum queue into its directory up to seconds later, or when it makes the
	 * next one. Killed before that, it comes back with the queue empty. So the last to be
	 * made is one that holds no jobs.
	 * @throws QueueSetupException if the broker will not have it as it is configured
	 */
	void declare(Channel channel, String queue) throws IOException {
		requirePriorities(channel, queue);
		declareDead(channel, queue);
		declareReady(channel, queue);
		// A due job with nowhere to go would stall its level for every other queue.
		declareUnrouted(channel);
		channel.exchangeDeclare(unrouted(), BuiltinExchangeType.FANOUT, true);
		channel.queueBind(unrouted(), unrouted(), "");
		channel.exchangeDeclare(due(), BuiltinExchangeType.TOPIC, true, false,
				Map.of("alternate-exchange", unrouted()));
		channel.queueBind(ready(queue), due(), DelayLevels.exitPattern(queue));
		declareSignals(channel);
		declarePaused(channel, queue);
	}

	/** A message that the broker expires or drops goes to the dead letters. */
	AMQP.Queue.DeclareOk declareReady(Channel channel, String queue) throws IOException {
		QueueOptions own = options(queue);
		Map<String, Object> arguments = own.quorum() ? quorumArguments("")
				: new HashMap<>(Map.of("x-queue-type", "classic", "x-dead-letter-exchange", ""));
		arguments.put("x-dead-letter-routing-key", dead(queue));
		if (!own.quorum() && own.maxPriority() > 0) {
			arguments.put("x-max-priority", own.maxPriority());
		}
		return declareQueue(channel, ready(queue), arguments);
	}

	/** Returns how many messages are waiting there, as the next two methods do. */
	int declareDead(Channel channel, String queue) throws IOException {
		return declareQueue(channel, dead(queue), quorumArguments()).getMessageCount();
	}

	int declarePaused(Channel channel, String queue) throws IOException {
		return declareQueue(channel, paused(queue), quorumArguments()).getMessageCount();
	}

	int declareUnrouted(Channel channel) throws IOException {
		return declareQueue(channel, unrouted(), quorumArguments()).getMessageCount();
	}

	void declareSignals(Channel channel) throws IOException {
		channel.exchangeDeclare(signals(), BuiltinExchangeType.FANOUT, true);
	}

	private void requirePriorities(Channel channel, String queue) {
		String version = BrokerVersion.of(channel);
		if (!options(queue).isHonouredBy(version)) {
			throw new QueueSetupException(
					"Queue '" + queue + "' has max-priority " + options(queue).maxPriority() + ", which a quorum queue "
							+ "on RabbitMQ " + Text.line(version, 50) + " cannot honour: 1 needs 4.0, more needs 4.3.",
					"Set queue.rabbitmq.queues." + CompanionQueues.ownerOf(queue)
							+ ".queue-type=classic, or lower its max-priority.");
		}
	}

	static Map<String, Object> quorumArguments() {
		return new HashMap<>(Map.of("x-queue-type", "quorum", "x-delivery-limit", DELIVERY_LIMIT));
	}

	/** The broker dead-letters without loss only when all of these are set. */
	static Map<String, Object> quorumArguments(String deadLetterExchange) {
		Map<String, Object> arguments = quorumArguments();
		arguments.putAll(Map.of("x-dead-letter-exchange", deadLetterExchange, "x-dead-letter-strategy", "at-least-once",
				"x-overflow", "reject-publish"));
		return arguments;
	}

	/** Names its type, since a broker's default may be one that cannot be exclusive. */
	static void declareExclusive(Channel channel, String name) throws IOException {
		channel.queueDeclare(name, false, true, true, Map.of("x-queue-type", "classic"));
	}

	/**
	 * While 3.10 makes a quorum queue, it already confirms other declarations of it. It
	 * then rejects their messages, and closes a connection that tries to consume. So a
	 * thread waits for the declaration before its own, unless that takes too long.
	 */
	private static AMQP.Queue.DeclareOk declareInTurn(Channel channel, String name, Map<String, Object> arguments)
			throws IOException {
		CompletableFuture<Void> mine = new CompletableFuture<>();
		CompletableFuture<Void> earlier = DECLARING.put(name, mine);
		try {
			if (earlier != null) {
				BoundedWaits.within(LONGEST_CREATION, earlier);
			}
			return channel.queueDeclare(name, true, false, false, arguments);
		}
		finally {
			DECLARING.remove(name, mine);
			mine.complete(null);
		}
	}

	static AMQP.Queue.DeclareOk declareQueue(Channel channel, String name, Map<String, Object> arguments)
			throws IOException {
		try {
			return declareInTurn(channel, name, arguments);
		}
		catch (IOException ex) {
			BrokerErrors.requireAccess("queue '" + name + "'", ex);
			if (BrokerErrors.replyCode(ex) != AMQP.PRECONDITION_FAILED) {
				throw ex;
			}
			throw new QueueSetupException("RabbitMQ refuses queue '" + name + "': " + BrokerErrors.reason(ex) + ".",
					"Set queue-type and max-priority under queue.rabbitmq to what the queue was made with, "
							+ "or let it drain and delete it, or choose another queue.namespace.",
					ex);
		}
	}

}
