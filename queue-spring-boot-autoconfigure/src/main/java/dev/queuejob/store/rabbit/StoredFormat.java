package dev.queuejob.store.rabbit;

import java.io.IOException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.BuiltinExchangeType;
import com.rabbitmq.client.Channel;
import dev.queuejob.support.QueueSetupException;
import org.jspecify.annotations.Nullable;

/**
 * The version of what is on the broker. A namespace has one for its topology. Each
 * message has its own, because it can reach a node that connected before an upgrade.
 */
final class StoredFormat {

	/** The format that this code reads and writes. There is no older one. */
	static final int VERSION = 1;

	/**
	 * Absent, it means 1. So jobs leave it out, since each header costs the broker time.
	 */
	static final String HEADER = "queue-format";

	private static final Pattern RECORDED = Pattern.compile("current is '[^']*\\.(\\d+)'");

	private StoredFormat() {
	}

	/**
	 * Records the format of a namespace, or else compares it. It is the one argument of
	 * an exchange that every broker compares when it is declared again. So this takes one
	 * atomic call, works in an alarm, and no purge or policy can touch it.
	 * @throws QueueSetupException if the namespace has another format
	 */
	static void declare(Channel channel, String namespace) throws IOException {
		String name = namespace + "._format";
		try {
			channel.exchangeDeclare(name, BuiltinExchangeType.FANOUT, true, false, true,
					Map.of("alternate-exchange", name + "." + VERSION));
		}
		catch (IOException ex) {
			BrokerErrors.requireAccess("exchange '" + name + "'", ex);
			if (BrokerErrors.replyCode(ex) != AMQP.PRECONDITION_FAILED) {
				throw ex;
			}
			// The broker cuts a long reply short.
			Matcher recorded = RECORDED.matcher(BrokerErrors.reason(ex));
			throw refusal("The RabbitMQ names " + namespace + ".* have "
					+ (recorded.find() ? "format " + recorded.group(1) : "an unknown format"), ex);
		}
	}

	/**
	 * Refuses a message that can be neither run nor copied without losing some of it.
	 * @throws QueueSetupException if it has a newer format
	 */
	static void require(String queue, Map<String, Object> headers) {
		if (headers.get(HEADER) instanceof Number format && format.longValue() > VERSION) {
			throw refusal("A RabbitMQ message of queue '" + queue + "' has format " + format, null);
		}
	}

	private static QueueSetupException refusal(String finding, @Nullable Throwable cause) {
		return new QueueSetupException(finding + ", and this version of Queue knows format " + VERSION + " at most.",
				"Upgrade queue-spring-boot-starter in this application.", cause);
	}

}
