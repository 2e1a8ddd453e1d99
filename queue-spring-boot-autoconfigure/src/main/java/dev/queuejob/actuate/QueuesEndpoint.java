package dev.queuejob.actuate;

import java.util.LinkedHashMap;
import java.util.Map;

import dev.queuejob.JobState;
import dev.queuejob.client.QueueRegistry;
import dev.queuejob.store.QueueStatus;

import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** Shows each queue that this application handles or enqueues to. */
@Endpoint(id = "queues", defaultAccess = Access.READ_ONLY)
public class QueuesEndpoint {

	private static final long COUNT_LIMIT = 100_000;

	private final QueueRegistry registry;

	public QueuesEndpoint(QueueRegistry registry) {
		this.registry = registry;
	}

	@ReadOperation
	public QueuesDescriptor queues() {
		Map<String, QueueDescriptor> queues = new LinkedHashMap<>();
		registry.stores().forEach((name, store) -> {
			QueueStatus status = store.status(name, COUNT_LIMIT);
			queues.put(name, new QueueDescriptor(store.backend(), status.paused(), status.counts()));
		});
		return new QueuesDescriptor(queues);
	}

	/**
	 * The endpoint's answer.
	 *
	 * @param queues the queues by name
	 */
	public record QueuesDescriptor(Map<String, QueueDescriptor> queues) implements OperationResponseBody {
	}

	/**
	 * One queue.
	 *
	 * @param backend where its jobs are kept
	 * @param paused whether it is paused
	 * @param counts its jobs by state, each counted up to 100,000
	 */
	public record QueueDescriptor(String backend, boolean paused, Map<JobState, Long> counts) {
	}

}
