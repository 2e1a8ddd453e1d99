package dev.queuejob.internal.store.redis;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToIntFunction;

import dev.queuejob.internal.store.Batches;

/** Splits work by queue, since a script reaches the keys of one queue. */
final class ByQueue {

	private ByQueue() {
	}

	/**
	 * Passes each queue's items to the call, in bounded batches and in their order.
	 * @param call returns a result for each item of a batch
	 * @return the results in the order of the items
	 */
	static <T, R> List<R> map(List<T> items, Function<T, String> queueOf, ToIntFunction<T> bytesOf,
			BiFunction<String, List<T>, List<R>> call) {
		if (areOfOneQueue(items, queueOf)) {
			return inBatches(queueOf.apply(items.get(0)), items, bytesOf, call);
		}
		Map<String, List<T>> byQueue = new LinkedHashMap<>();
		for (T item : items) {
			byQueue.computeIfAbsent(queueOf.apply(item), (queue) -> new ArrayList<>()).add(item);
		}
		Map<String, Iterator<R>> results = new HashMap<>();
		byQueue.forEach((queue, ofQueue) -> results.put(queue, inBatches(queue, ofQueue, bytesOf, call).iterator()));
		List<R> inOrder = new ArrayList<>(items.size());
		for (T item : items) {
			inOrder.add(Objects.requireNonNull(results.get(queueOf.apply(item))).next());
		}
		return inOrder;
	}

	private static <T> boolean areOfOneQueue(List<T> items, Function<T, String> queueOf) {
		for (int i = 1; i < items.size(); i++) {
			if (!queueOf.apply(items.get(i)).equals(queueOf.apply(items.get(0)))) {
				return false;
			}
		}
		return !items.isEmpty();
	}

	private static <T, R> List<R> inBatches(String queue, List<T> items, ToIntFunction<T> bytesOf,
			BiFunction<String, List<T>, List<R>> call) {
		List<R> results = new ArrayList<>(items.size());
		for (List<T> batch : Batches.of(items, bytesOf, Batches.MAX_BYTES)) {
			results.addAll(call.apply(queue, batch));
		}
		return results;
	}

}
