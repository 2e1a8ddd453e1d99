package dev.queuejob.internal.store;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

class SignalsTests {

	@Test
	void aLocalQueueWakesThisNodeAndNoOther() {
		Heard here = new Heard(new CopyOnWriteArrayList<>());
		Heard there = new Heard(new CopyOnWriteArrayList<>());
		try (Signals other = new Signals("test", null); Signals own = new Signals("test", other::receive)) {
			own.add(here);
			other.add(there);
			own.keepLocal("outbox");
			own.send(Signal.ready("outbox"));
			own.send(Signal.changed("outbox"));
			own.send(Signal.ready("mail"));
			await().untilAsserted(() -> assertThat(there.signals()).containsExactly(Signal.ready("mail")));
			assertThat(here.signals()).containsExactly(Signal.ready("outbox"), Signal.changed("outbox"),
					Signal.ready("mail"));
		}
	}

	private record Heard(List<Signal> signals) implements Wakeups {

		@Override
		public void ready(String queue) {
			signals.add(Signal.ready(queue));
		}

		@Override
		public void changed(String queue) {
			signals.add(Signal.changed(queue));
		}

	}

}
