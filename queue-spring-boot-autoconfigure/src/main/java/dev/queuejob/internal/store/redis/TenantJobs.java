package dev.queuejob.internal.store.redis;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;

import dev.queuejob.internal.store.Delivery;
import dev.queuejob.internal.store.RateLimit;
import dev.queuejob.internal.store.Subscription;
import dev.queuejob.internal.store.TenantSource;
import dev.queuejob.internal.support.Limits;
import org.jspecify.annotations.Nullable;

/** A queue's ready jobs, tenant by tenant, for one claim. Each call is one script. */
final class TenantJobs implements TenantSource {

	private static final Script PRIORITY = new Script("tenants/priority");

	private static final Script NEXT = new Script("tenants/next");

	private static final Script ALLOWANCES = new Script("tenants/allowances");

	private static final Script CLAIM = new Script("tenants/claim");

	/** A tenant's turn costs Redis as much as five jobs do. */
	private static final int TENANTS_PER_TAKE = 50;

	private final Keyspace keyspace;

	private final Claims claims;

	private final Subscription subscription;

	private final boolean hasPauses;

	private final @Nullable Long topPriority;

	private final List<Delivery> taken = new ArrayList<>();

	/**
	 * Begins with what the claim's first script has seen.
	 * @param topPriority the highest that has ready jobs, if there are any
	 */
	TenantJobs(Keyspace keyspace, Claims claims, boolean hasPauses, @Nullable Long topPriority) {
		this.keyspace = keyspace;
		this.claims = claims;
		this.subscription = claims.subscription();
		this.hasPauses = hasPauses;
		this.topPriority = topPriority;
	}

	/** Adds what {@code readLimits} in {@code shared/allowances.lua} reads. */
	static Arguments withLimits(Arguments arguments, Subscription subscription) {
		RateLimit rateLimit = subscription.perTenant().rateLimit();
		return arguments.number(subscription.perTenant().concurrency())
			.number((rateLimit != null) ? rateLimit.permits() : null)
			.duration((rateLimit != null) ? rateLimit.period() : null)
			.duration(subscription.lease());
	}

	/** Returns all the jobs that it has claimed. */
	List<Delivery> taken() {
		return taken;
	}

	@Override
	public OptionalInt highestPriority(int atMost, int atLeast) {
		if (topPriority == null || topPriority < atLeast) {
			return OptionalInt.empty();
		}
		if (topPriority <= atMost) {
			return OptionalInt.of(topPriority.intValue());
		}
		Reply reply = attempt(PRIORITY, new Arguments().number(atMost).number(atLeast));
		return reply.has(0) ? OptionalInt.of((int) reply.number(0)) : OptionalInt.empty();
	}

	@Override
	public List<String> tenants(int priority, @Nullable String after, int limit) {
		return attempt(NEXT, new Arguments().number(priority).text(after).number(limit)).texts();
	}

	@Override
	public List<Allowance> allowances(List<String> tenants) {
		if (!hasPauses && !subscription.perTenant().isAny()) {
			return Collections.nCopies(tenants.size(), Allowance.UNLIMITED);
		}
		Arguments arguments = withLimits(new Arguments(), subscription);
		tenants.forEach(arguments::text);
		Reply reply = attempt(ALLOWANCES, arguments);
		return IntStream.range(0, tenants.size())
			.mapToObj((i) -> new Allowance((int) reply.array(0).number(i), reply.array(1).durationIfAny(i)))
			.toList();
	}

	@Override
	public int tenantsPerTake() {
		return TENANTS_PER_TAKE;
	}

	@Override
	public Taken take(int priority, Map<String, Integer> quotas, long maxBytes) {
		Arguments arguments = withLimits(claims.arguments(Limits.MAX_BATCH, maxBytes), subscription).number(priority);
		quotas.forEach((tenant, quota) -> arguments.text(tenant).number(quota));
		Reply reply = attempt(CLAIM, arguments);
		List<Delivery> jobs = claims.accept(reply);
		taken.addAll(jobs);
		Map<String, List<Delivery>> byTenant = new HashMap<>();
		Iterator<Delivery> nextJob = jobs.iterator();
		Reply counts = reply.array(0);
		Reply records = reply.array(2);
		int position = 0;
		for (String tenant : quotas.keySet()) {
			List<Delivery> own = new ArrayList<>();
			for (long left = counts.number(byTenant.size()); left > 0; left--) {
				// An entry whose record has gone gives no job.
				if (records.has(position++)) {
					own.add(nextJob.next());
				}
			}
			byTenant.put(tenant, own);
		}
		return new Taken(byTenant, reply.flag(5));
	}

	private Reply attempt(Script script, Arguments arguments) {
		return keyspace.attempt(script, subscription.queue(), arguments);
	}

}
