package dev.queuejob.actuate;

import io.micrometer.common.KeyValue;
import io.micrometer.core.instrument.Tags;
import io.micrometer.observation.Observation;

/** The tags that all of one queue's meters and observations carry. */
final class Labels {

	private final String queue;

	private final KeyValue queueLabel;

	private final KeyValue backendLabel;

	Labels(String queue, String backend) {
		this.queue = queue;
		this.queueLabel = KeyValue.of("queue", queue);
		this.backendLabel = KeyValue.of("backend", backend);
	}

	String queue() {
		return queue;
	}

	Tags tags() {
		return Tags.of(queueLabel.getKey(), queueLabel.getValue(), backendLabel.getKey(), backendLabel.getValue());
	}

	void addTo(Observation.Context context) {
		context.addLowCardinalityKeyValue(queueLabel).addLowCardinalityKeyValue(backendLabel);
	}

}
