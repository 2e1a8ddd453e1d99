package dev.queuejob.internal.store.redis;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

import dev.queuejob.internal.store.Claim;
import dev.queuejob.internal.store.Delivery;
import dev.queuejob.internal.store.PollResult;
import dev.queuejob.internal.store.RateLimitedFeed;
import dev.queuejob.internal.store.Settlement;
import dev.queuejob.internal.store.Subscription;
import dev.queuejob.internal.store.Wakeups;

/** A worker's line to Redis. */
final class RedisFeed implements RateLimitedFeed {

	private final Keyspace keyspace;

	private final Wakeups wakeups;

	private final QueuePoll poll;

	private final Map<String, Claims> claims;

	private final Client.Listener listener;

	RedisFeed(Keyspace keyspace, List<Subscription> subscriptions, Wakeups wakeups) {
		this.keyspace = keyspace;
		this.wakeups = wakeups;
		this.poll = new QueuePoll(keyspace);
		this.claims = subscriptions.stream()
			.collect(Collectors.toMap(Subscription::queue, (subscription) -> new Claims(keyspace, subscription)));
		keyspace.signals().add(wakeups);
		this.listener = keyspace.listen(() -> subscriptions.forEach((missed) -> wakeups.changed(missed.queue())));
	}

	@Override
	public Map<String, PollResult> poll(boolean judgeLeases) {
		return poll(claims.keySet(), judgeLeases);
	}

	@Override
	public Map<String, PollResult> poll(Set<String> queues, boolean judgeLeases) {
		return poll.take(List.copyOf(queues), judgeLeases);
	}

	@Override
	public Claim claim(String queue, int maxJobs, int maxBytes) {
		return claimsOn(queue).claim(maxJobs, maxBytes);
	}

	@Override
	public void reportStarts(String queue, List<Start> starts) {
		claimsOn(queue).reportStarts(starts);
	}

	@Override
	public List<LeaseStatus> renew(List<Delivery> deliveries) {
		return new Leases(keyspace).renew(deliveries, (queue) -> claimsOn(queue).subscription().lease());
	}

	/** A job that ends frees a permit of its queue's or its tenant's concurrency. */
	@Override
	public List<SettleResult> settle(List<Settlement> settlements) {
		List<SettleResult> answers = new Leases(keyspace).settle(settlements);
		for (Settlement settlement : settlements) {
			if (settlement.transition().runsAgain()) {
				claimsOn(settlement.delivery().queue()).rotation().settled(settlement);
			}
		}
		settlements.stream()
			.map((settlement) -> settlement.delivery().queue())
			.distinct()
			.filter((queue) -> claimsOn(queue).subscription().limitsRunningJobs())
			.forEach(wakeups::ready);
		return answers;
	}

	private Claims claimsOn(String queue) {
		return Objects.requireNonNull(claims.get(queue));
	}

	@Override
	public void close() {
		keyspace.signals().remove(wakeups);
		listener.close();
	}

}
