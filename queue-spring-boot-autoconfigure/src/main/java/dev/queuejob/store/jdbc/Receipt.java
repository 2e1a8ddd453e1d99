package dev.queuejob.store.jdbc;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

import dev.queuejob.store.Delivery;

/**
 * The proof of a claim on a row.
 *
 * @param claim a random number that the rows of one claim share
 * @param priority the job's priority
 * @param keyed whether it has a unique key or a replace key
 * @param ordered whether it holds the turn of an order key
 */
record Receipt(long claim, int priority, boolean keyed, boolean ordered) {

	static Receipt of(Delivery delivery) {
		return (Receipt) delivery.receipt();
	}

	/** Groups the deliveries' ids by claim. */
	static Map<Long, List<String>> idsByClaim(Collection<Delivery> deliveries) {
		return deliveries.stream()
			.collect(Collectors.groupingBy((delivery) -> of(delivery).claim(),
					Collectors.mapping(Delivery::id, Collectors.toList())));
	}

}
