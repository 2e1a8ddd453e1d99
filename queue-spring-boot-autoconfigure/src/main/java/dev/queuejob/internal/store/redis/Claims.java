package dev.queuejob.internal.store.redis;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ObjIntConsumer;

import dev.queuejob.internal.store.Claim;
import dev.queuejob.internal.store.Delivery;
import dev.queuejob.internal.store.RateLimit;
import dev.queuejob.internal.store.RateLimitedFeed;
import dev.queuejob.internal.store.StoredJson;
import dev.queuejob.internal.store.Subscription;
import dev.queuejob.internal.store.TenantKeys;
import dev.queuejob.internal.store.TenantRotation;
import dev.queuejob.internal.store.TenantRotation.TenantJob;

import org.springframework.dao.DataAccessException;

/**
 * One worker's claims on one queue. A claim whose answer was lost is made again under the
 * same receipt, by the next call here or by the client library, and the script then takes
 * back what the first one took.
 */
final class Claims {

	private static final Script CLAIM = new Script("claim");

	private static final Script STARTS = new Script("starts");

	private static final Script TENANT_STARTS = new Script("tenants/starts");

	private final Keyspace keyspace;

	private final Subscription subscription;

	private final TenantRotation rotation = new TenantRotation(false);

	private boolean failedAmongTenants;

	private Receipt answered = Receipt.next();

	private Receipt unanswered = Receipt.next();

	Claims(Keyspace keyspace, Subscription subscription) {
		this.keyspace = keyspace;
		this.subscription = subscription;
	}

	Subscription subscription() {
		return subscription;
	}

	TenantRotation rotation() {
		return rotation;
	}

	synchronized Claim claim(int maxJobs, int maxBytes) {
		if (failedAmongTenants) {
			// Only the tenants' script gives their permits back with the jobs.
			new TenantJobs(keyspace, this, false, null).take(0, Map.of(), 0);
			failedAmongTenants = false;
		}
		Reply reply = keyspace.attempt(CLAIM, subscription.queue(),
				arguments(maxJobs, maxBytes).flag(subscription.perTenant().isAny()));
		List<Delivery> deliveries = accept(reply);
		if (!reply.has(5)) {
			return new Claim(deliveries, reply.durationIfAny(0));
		}
		boolean tookAllOfTenants = !reply.has(6);
		if (tookAllOfTenants) {
			return new Claim(inTurns(deliveries, reply.array(2)), null);
		}
		TenantJobs source = new TenantJobs(keyspace, this, reply.flag(6), reply.numberIfAny(7));
		try {
			return rotation.claim(source, (int) reply.number(5), maxBytes);
		}
		catch (DataAccessException ex) {
			failedAmongTenants = true;
			// The earlier steps have been answered, so no later claim takes their jobs
			// back.
			if (source.taken().isEmpty()) {
				throw ex;
			}
			return new Claim(source.taken(), Duration.ZERO);
		}
	}

	private List<Delivery> inTurns(List<Delivery> deliveries, Reply records) {
		List<TenantJob> jobs = new ArrayList<>(deliveries.size());
		forEachRecord(records, (record, index) -> {
			Delivery job = deliveries.get(jobs.size());
			jobs.add(new TenantJob(record.priority(), TenantKeys.of(job.headers()), job));
		});
		return rotation.inTurns(jobs, Comparator.naturalOrder());
	}

	/** Returns what {@code shared/claiming.lua} reads. */
	Arguments arguments(int maxJobs, long maxBytes) {
		RateLimit rateLimit = subscription.rateLimit();
		return new Arguments().bytes(unanswered.bytes())
			.bytes(answered.bytes())
			.duration(subscription.lease())
			.number(maxJobs)
			.number(maxBytes)
			.number(subscription.globalConcurrency())
			.number((rateLimit != null) ? rateLimit.permits() : null)
			.duration((rateLimit != null) ? rateLimit.period() : null);
	}

	/** Notes that a claim has been answered, and returns its jobs. */
	List<Delivery> accept(Reply reply) {
		answered = unanswered;
		unanswered = Receipt.next();
		return deliveries(reply.array(1), reply.array(2), reply.array(3), reply.array(4));
	}

	/**
	 * A cluster's master that is away must not hold up the other queues. The permits then
	 * come back with the lease.
	 */
	void reportStarts(List<RateLimitedFeed.Start> starts) {
		RateLimit rateLimit = subscription.rateLimit();
		if (rateLimit != null) {
			Arguments arguments = new Arguments().duration(subscription.lease()).duration(rateLimit.period());
			starts.forEach((start) -> arguments.time(start.delivery().claimedAt()).duration(start.ago()));
			report(STARTS, arguments);
		}
		if (subscription.perTenant().rateLimit() != null) {
			Arguments arguments = TenantJobs.withLimits(new Arguments(), subscription);
			starts.forEach((start) -> arguments.text(TenantKeys.of(start.delivery().headers()))
				.time(start.delivery().claimedAt())
				.duration(start.ago()));
			report(TENANT_STARTS, arguments);
		}
	}

	private void report(Script script, Arguments arguments) {
		keyspace.shards().unlessAway(() -> keyspace.attempt(script, subscription.queue(), arguments).size(), () -> 0);
	}

	private List<Delivery> deliveries(Reply ids, Reply records, Reply bodies, Reply errors) {
		List<Delivery> deliveries = new ArrayList<>(ids.size());
		forEachRecord(records, (job, index) -> {
			Body body = Body.read(bodies.bytes(index));
			deliveries.add(new Delivery(subscription.queue(), ids.text(index), body.payload(), job.attempts() + 1,
					job.crashes(), job.dueAt(), Objects.requireNonNull(job.startedAt()), job.enqueuedAt(),
					job.expiresAt(), StoredJson.errorsOnDemand(errors.textIfAny(index)), body.headers(),
					job.hasJournal() ? answered.withJournal() : answered));
		});
		return deliveries;
	}

	/** Leaves out the records that have gone. A number repeats the record before. */
	private static void forEachRecord(Reply records, ObjIntConsumer<JobRecord> action) {
		JobRecord record = null;
		for (int i = 0; i < records.size(); i++) {
			if (records.has(i)) {
				record = records.isNumber(i) ? Objects.requireNonNull(record) : JobRecord.read(records.bytes(i));
				action.accept(record, i);
			}
		}
	}

}
