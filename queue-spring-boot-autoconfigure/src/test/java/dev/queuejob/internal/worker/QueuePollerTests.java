package dev.queuejob.internal.worker;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

import dev.queuejob.internal.store.JobFeed;
import dev.queuejob.internal.store.PollResult;
import dev.queuejob.internal.store.RetentionRule;
import dev.queuejob.internal.store.Subscription;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

import org.springframework.aop.framework.ProxyFactory;

import static org.assertj.core.api.Assertions.assertThat;

/** Which of a node's queues are polled, and when. */
class QueuePollerTests extends WorkerPartsTest {

	private static final Set<String> ALL = Set.of(QUEUE, "other");

	private final List<Set<?>> polls = new ArrayList<>();

	private final Map<String, Duration> nextChanges = new HashMap<>();

	private PendingWakeups wakeups;

	private QueuePoller poller;

	@BeforeEach
	void assembleTwoQueues() {
		assemble(1, 1);
		Runnable nothing = () -> {
		};
		List<QueueBinding> queues = List.of(binding(QUEUE), binding("other"));
		Subscription other = queues.get(1).policy().subscription();
		outcomeWriter = new OutcomeWriter(store, feed, List.of(), claimedJobs,
				Map.of("other", RunListener.Factory.NONE.listenerOf("other", store)), deaths::addAll, nothing,
				() -> now);
		JobFeed recording = (JobFeed) new ProxyFactory(JobFeed.class,
				(MethodInterceptor) (call) -> call.getMethod().getName().equals("poll")
						? answer((call.getArguments()[0] instanceof Set<?> some) ? some : ALL) : false)
			.getProxy();
		wakeups = new PendingWakeups(queues, nothing);
		poller = new QueuePoller(recording, wakeups,
				List.of(runner, new QueueRunner(other, false, null, outcomeWriter, threads::add, nothing, () -> now)),
				new Heartbeat("node", feed, claimedJobs, outcomeWriter, List.of(other)), Duration.ofSeconds(1),
				() -> now);
	}

	private QueueBinding binding(String queue) {
		return new QueueBinding(new QueuePolicy(new Subscription(queue, 1, 1, Duration.ofSeconds(30), null, null, null),
				Duration.ofSeconds(1), null, new RetentionRule(Duration.ZERO, 0, null)), store, null, null);
	}

	private Map<Object, PollResult> answer(Set<?> queues) {
		polls.add(queues);
		return queues.stream()
			.collect(Collectors.toMap((queue) -> queue,
					(queue) -> new PollResult(false, false, false, nextChanges.remove(queue))));
	}

	private Duration pollWhenDue() {
		Duration wait = Duration.ofNanos(poller.nanosUntilDue());
		pass(wait);
		poller.poll();
		return wait;
	}

	@Test
	void aDueTimeOrAWakeUpPollsItsQueueAloneAndPutsOffNoOtherPoll() {
		nextChanges.put("other", Duration.ofMillis(300));
		pollWhenDue();
		pass(Duration.ofMillis(100));
		wakeups.changed(QUEUE);
		assertThat(List.of(pollWhenDue(), pollWhenDue(), pollWhenDue())).containsExactly(Duration.ZERO,
				Duration.ofMillis(200), Duration.ofMillis(700));
		assertThat(polls).containsExactly(ALL, Set.of(QUEUE), Set.of("other"), ALL);
	}

}
