package dev.queuejob.benchmarks;

import java.util.Objects;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The application's own row, which is written in one transaction with a job. */
@Entity
class Purchase {

	static final String CREATE_TABLE = "create table purchase (id int primary key, item varchar(100))";

	@Id
	int id;

	String item = "book";

	static Purchase of(int id) {
		Purchase purchase = new Purchase();
		purchase.id = id;
		return purchase;
	}

	/** Inserts a row without JPA, and enqueues in the same transaction. */
	static void insert(JdbcTransactionManager transactions, int id, Runnable enqueue) {
		new TransactionTemplate(transactions).executeWithoutResult((status) -> {
			new JdbcTemplate(Objects.requireNonNull(transactions.getDataSource()))
				.update("insert into purchase values (?, 'book')", id);
			enqueue.run();
		});
	}

}
