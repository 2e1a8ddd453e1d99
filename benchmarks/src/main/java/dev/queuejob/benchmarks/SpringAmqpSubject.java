package dev.queuejob.benchmarks;

import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

import tools.jackson.databind.json.JsonMapper;

import org.springframework.amqp.core.AcknowledgeMode;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.core.MessageProperties;
import org.springframework.amqp.core.QueueBuilder;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitAdmin;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.api.ChannelAwareMessageListener;

/**
 * Plain Spring AMQP on a quorum queue: persistent JSON messages, publisher confirms and
 * manual acknowledgements.
 */
final class SpringAmqpSubject implements Subject {

	private static final long CONFIRM_MILLIS = 30_000;

	private final JsonMapper json = new JsonMapper();

	private final CachingConnectionFactory connections = new CachingConnectionFactory(RabbitSandbox.HOST);

	private final RabbitSandbox sandbox;

	private final RabbitAdmin admin;

	private final RabbitTemplate template;

	private final SimpleMessageListenerContainer container;

	SpringAmqpSubject(RabbitSandbox sandbox, int prefetch) {
		this.sandbox = sandbox;
		connections.setPublisherConfirmType(CachingConnectionFactory.ConfirmType.SIMPLE);
		admin = new RabbitAdmin(connections);
		admin.declareQueue(QueueBuilder.durable(sandbox.queue()).quorum().build());
		template = new RabbitTemplate(connections);
		container = new SimpleMessageListenerContainer(connections);
		container.setQueueNames(sandbox.queue());
		container.setConcurrentConsumers(WORKERS);
		container.setPrefetchCount(prefetch);
		container.setAcknowledgeMode(AcknowledgeMode.MANUAL);
	}

	@Override
	public Sandbox sandbox() {
		return sandbox;
	}

	@Override
	public void enqueue(Payload payload) {
		enqueueAll(List.of(payload));
	}

	@Override
	public void enqueueAll(List<Payload> payloads) {
		template.invoke((operations) -> {
			for (Payload payload : payloads) {
				// Persistent by default.
				MessageProperties properties = new MessageProperties();
				properties.setContentType(MessageProperties.CONTENT_TYPE_JSON);
				operations.send("", sandbox.queue(), new Message(json.writeValueAsBytes(payload), properties));
			}
			operations.waitForConfirmsOrDie(CONFIRM_MILLIS);
			return payloads;
		});
	}

	@Override
	public void startWorkers(Consumer<Payload> handler) {
		container.setMessageListener((ChannelAwareMessageListener) (message, channel) -> {
			handler.accept(json.readValue(message.getBody(), Payload.class));
			Objects.requireNonNull(channel).basicAck(message.getMessageProperties().getDeliveryTag(), false);
		});
		container.start();
	}

	@Override
	public void stopWorkers() {
		container.stop();
	}

	@Override
	public boolean hasUnfinished() {
		return Objects.requireNonNull(admin.getQueueInfo(sandbox.queue())).getMessageCount() > 0;
	}

	@Override
	public void close() {
		container.destroy();
		connections.destroy();
	}

}
