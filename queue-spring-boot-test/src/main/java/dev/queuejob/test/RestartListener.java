package dev.queuejob.test;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.test.context.support.AbstractTestExecutionListener;
import org.springframework.test.context.transaction.TransactionalTestExecutionListener;

/** Gives each test method a fresh start, since test classes share their contexts. */
final class RestartListener extends AbstractTestExecutionListener {

	/** Ahead of the test's transaction, and of its SQL scripts. */
	@Override
	public int getOrder() {
		return TransactionalTestExecutionListener.ORDER - 1;
	}

	@Override
	public void beforeTestMethod(TestContext test) {
		if (TestContextAnnotationUtils.hasAnnotation(test.getTestClass(), AutoConfigureTestJobs.class)) {
			test.getApplicationContext()
				.getBean(JobTester.class)
				.restartAt(Instant.now().truncatedTo(ChronoUnit.MILLIS));
		}
	}

}
