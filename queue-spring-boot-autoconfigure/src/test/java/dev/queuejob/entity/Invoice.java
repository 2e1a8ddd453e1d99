package dev.queuejob.entity;

import dev.queuejob.QueueJob;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.Table;
import org.hibernate.annotations.EmbeddedColumnNaming;

import org.springframework.context.annotation.Bean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;

/** An entity that counts how often it has been handled. */
@Entity
@Table(indexes = @Index(columnList = "send_status, send_due_at"))
class Invoice {

	@Id
	long id;

	int sent;

	@Embedded
	@EmbeddedColumnNaming("send_%s")
	EntityJob send = EntityJob.ready();

	/** An application that only saves invoices. */
	static class Producer {

		@Bean
		static PersistenceManagedTypes entities() {
			return EntityBackend.entities(Invoice.class);
		}

	}

	/** Handles invoices in their transaction. */
	static class ByEntity extends Producer {

		@QueueJob("send")
		@EntityQueue(entity = Invoice.class)
		void send(Invoice invoice) throws InterruptedException {
			invoice.sent++;
			Thread.sleep(Long.getLong("test.work-millis", 0));
		}

	}

	/** Prints the id of each invoice that it handles. */
	static class ById extends Producer {

		@QueueJob("send")
		@EntityQueue(entity = Invoice.class)
		void send(long id) {
			System.out.println("sent " + id);
		}

	}

}
