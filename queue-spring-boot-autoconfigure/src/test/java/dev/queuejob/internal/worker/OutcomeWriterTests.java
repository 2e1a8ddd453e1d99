package dev.queuejob.internal.worker;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

import dev.queuejob.JobDeadEvent;
import dev.queuejob.JobState;
import dev.queuejob.internal.store.JobFeed;
import dev.queuejob.internal.store.Transition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

class OutcomeWriterTests extends WorkerPartsTest {

	@BeforeEach
	void assembleOneQueue() {
		assemble(1, 1);
	}

	private void answerSettlesWith(JobFeed.SettleResult answer) {
		onCall = (name, real) -> name.equals("settle") ? List.of(answer) : real.get();
	}

	private void failTwice() {
		enqueue(1, "bad");
		runner.add(claim(1), false);
		runner.startThreads();
		runThreads();
		outcomeWriter.flush();
		runner.add(claim(1), false);
		runner.startThreads();
		runThreads();
	}

	@Test
	void writesWhatHasFinishedInOneCallAndOnlyEachJobsFirstTransition() {
		enqueue(3, "quick");
		for (ClaimedJob job : claim(3)) {
			outcomeWriter.add(job, Transition.SUCCESS);
			outcomeWriter.add(job, Transition.HAND_BACK);
		}
		List<Object> answers = new ArrayList<>();
		onCall = (name, real) -> {
			answers.add(real.get());
			return answers.get(answers.size() - 1);
		};
		outcomeWriter.flush();
		assertThat(answers).containsExactly(Collections.nCopies(3, JobFeed.SettleResult.SAVED));
		assertThat(count(JobState.READY) + count(JobState.RUNNING) + claimedJobs.size()).isZero();
	}

	@Test
	void waitsAMomentForTheRestOfAClaimButNotForASlowJob() {
		enqueue(3, "quick");
		List<ClaimedJob> jobs = claim(3);
		outcomeWriter.loop().start();
		try {
			outcomeWriter.add(jobs.get(0), Transition.SUCCESS);
			outcomeWriter.add(jobs.get(1), Transition.SUCCESS);
			await().during(Duration.ofMillis(100)).until(() -> claimedJobs.size() == 3);
			pass(Duration.ofMillis(1));
			await().until(() -> claimedJobs.size() == 1);
		}
		finally {
			outcomeWriter.loop().stop(Duration.ofSeconds(5));
		}
	}

	@Test
	void keepsAResultUntilTheStoreHasTakenIt() {
		enqueue(1, "quick");
		outcomeWriter.add(claim(1).get(0), Transition.SUCCESS);
		onCall = (name, real) -> {
			throw new IllegalStateException("Out of reach");
		};
		assertThatIllegalStateException().isThrownBy(outcomeWriter::flush);
		assertThat(claimedJobs.size()).isOne();
		onCall = (name, real) -> real.get();
		outcomeWriter.flush();
		assertThat(count(JobState.RUNNING) + claimedJobs.size()).isZero();
	}

	@Test
	void triesALockedJobAgainAfterAPause() {
		enqueue(1, "quick");
		outcomeWriter.add(claim(1).get(0), Transition.SUCCESS);
		answerSettlesWith(JobFeed.SettleResult.LOCKED);
		outcomeWriter.flush();
		onCall = (name, real) -> real.get();
		outcomeWriter.flush();
		assertThat(claimedJobs.size()).isOne();
		pass(Duration.ofMillis(250));
		outcomeWriter.flush();
		assertThat(count(JobState.RUNNING) + claimedJobs.size()).isZero();
	}

	@Test
	void announcesADeathOnceItIsStored() {
		failTwice();
		assertThat(deaths).isEmpty();
		outcomeWriter.flush();
		assertThat(deaths).extracting(JobDeadEvent::payload).containsExactly("bad");
	}

	@ParameterizedTest
	@EnumSource(names = { "LOST", "SUPERSEDED" })
	void announcesNoDeathThatTheStoreDidNotTake(JobFeed.SettleResult answer) {
		failTwice();
		answerSettlesWith(answer);
		outcomeWriter.flush();
		assertThat(deaths).isEmpty();
		assertThat(claimedJobs.size()).isZero();
	}

}
