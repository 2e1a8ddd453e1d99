package dev.queuejob.soak;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import static org.assertj.core.api.Assertions.assertThat;

class LedgerTests {

	@Test
	void findsEachKindOfWrong(@TempDir Path directory) throws IOException {
		Ledger.Pen producer = new Ledger.Pen(directory);
		producer.write(Ledger.Entry.DELAYED, 1, 1000);
		producer.write(Ledger.Entry.DELAYED, 2, 1000);
		producer.write(Ledger.Entry.ACKNOWLEDGED, 1, 6);
		producer.write(Ledger.Entry.ROLLED_BACK, 6, 8);
		Ledger.Pen worker = new Ledger.Pen(directory);
		worker.write(Ledger.Entry.FAILED, 1, 999);
		worker.write(Ledger.Entry.COMPLETED, 1, 1500);
		worker.write(Ledger.Entry.COMPLETED, 2, 1000);
		worker.write(Ledger.Entry.COMPLETED, 2, 1200);
		worker.write(Ledger.Entry.FAILED, 3, 1);
		worker.write(Ledger.Entry.COMPLETED, 7, 1);
		Ledger ledger = Ledger.read(directory);
		assertThat(ledger.lost(Set.of(5L))).containsExactlyInAnyOrder(3L, 4L);
		assertThat(ledger.early()).containsExactly(1L);
		assertThat(ledger.ranAfterRollback()).containsExactly(7L);
		assertThat(ledger.repeats()).isOne();
		assertThat(ledger.nextStartAfter(900)).contains(99L);
	}

}
