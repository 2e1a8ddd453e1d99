package dev.queuejob.autoconfigure;

import java.util.List;

import dev.queuejob.worker.QueueBinding;

/** A bean that contributes queues for this node's workers. It is asked at each start. */
@FunctionalInterface
interface QueueSource {

	List<QueueBinding> bindings();

}
