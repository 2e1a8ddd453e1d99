package dev.queuejob.entity;

import java.io.Serializable;
import java.time.LocalDate;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;

import dev.queuejob.QueueJob;
import jakarta.persistence.Column;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.PrimaryKeyJoinColumn;
import jakarta.persistence.Table;
import org.hibernate.annotations.EmbeddedColumnNaming;
import org.hibernate.annotations.SQLDelete;
import org.hibernate.annotations.SQLRestriction;
import org.hibernate.annotations.SoftDelete;
import org.hibernate.annotations.SoftDeleteType;

/** Entities of many shapes, and handlers that note what they are given. */
class Shapes {

	final List<Object> seen = new CopyOnWriteArrayList<>();

	private final CountDownLatch parcelLoaded = new CountDownLatch(2);

	@QueueJob("weigh")
	@EntityQueue(entity = Parcel.class, state = "weigh")
	void weigh(Parcel parcel) throws InterruptedException {
		awaitTheOtherHandler();
		parcel.grams = 500;
	}

	@QueueJob("route")
	@EntityQueue(entity = Parcel.class, state = "route")
	void route(Parcel parcel) throws InterruptedException {
		awaitTheOtherHandler();
		parcel.depot = "north";
	}

	private void awaitTheOtherHandler() throws InterruptedException {
		parcelLoaded.countDown();
		parcelLoaded.await();
	}

	@QueueJob("uuids")
	@EntityQueue(entity = Upload.class)
	void uuid(UUID id) {
		seen.add(id);
	}

	@QueueJob("codes")
	@EntityQueue(entity = Voucher.class, runIf = "queue_note <> 'it''s :not ${yet} @table'")
	void code(Voucher voucher) {
		seen.add(voucher.code);
	}

	@QueueJob(value = "seats", batchSize = 5)
	@EntityQueue(entity = Seat.class)
	void seats(List<Place> places) {
		seen.addAll(places);
	}

	@QueueJob("lines")
	@EntityQueue(entity = Line.class)
	void line(Line line) {
		seen.add(line.number);
	}

	@QueueJob("drafts")
	@EntityQueue(entity = Draft.class)
	void draft(long id) {
		seen.add(id);
	}

	@QueueJob("memos")
	@EntityQueue(entity = Memo.class)
	void memo(long id) {
		seen.add(id);
	}

	@QueueJob("notes")
	@EntityQueue(entity = Note.class)
	void note(long id) {
		seen.add(id);
	}

	@QueueJob("dogs")
	@EntityQueue(entity = Dog.class)
	void dog(Dog dog) {
		seen.add(dog.id);
	}

	@QueueJob("trucks")
	@EntityQueue(entity = Truck.class)
	void truck(Truck truck) {
		seen.add(truck.id);
	}

	@MappedSuperclass
	static class Queued {

		@Embedded
		@EmbeddedColumnNaming("queue_%s")
		EntityJob job = EntityJob.ready();

	}

	@MappedSuperclass
	static class Numbered extends Queued {

		@Id
		@GeneratedValue(strategy = GenerationType.IDENTITY)
		Long id;

	}

	@Entity(name = "Upload")
	static class Upload extends Queued {

		@Id
		UUID token = UUID.randomUUID();

	}

	@Entity(name = "Voucher")
	@Table(name = "\"Order\"")
	static class Voucher extends Queued {

		@Id
		@Column(name = "\"Key\"", length = 50)
		String code;

		String queueNote = "";

	}

	@Embeddable
	record Place(@Column(length = 50) String hall, LocalDate evening, int chair) implements Serializable {
	}

	@Entity(name = "Seat")
	static class Seat extends Queued {

		@EmbeddedId
		Place place;

	}

	record LineId(UUID upload, int number) implements Serializable {
	}

	@Entity(name = "Line")
	@IdClass(LineId.class)
	static class Line extends Queued {

		@Id
		@ManyToOne
		Upload upload;

		@Id
		int number;

	}

	@Entity(name = "Draft")
	@SoftDelete
	static class Draft extends Numbered {

	}

	@Entity(name = "Memo")
	@SoftDelete(strategy = SoftDeleteType.TIMESTAMP)
	static class Memo extends Numbered {

	}

	@Entity(name = "Note")
	@SQLDelete(sql = "update note set gone = true where id = ?")
	@SQLRestriction("gone = false")
	static class Note extends Numbered {

		boolean gone;

	}

	@Entity(name = "Parcel")
	static class Parcel extends Numbered {

		int grams;

		String depot;

		@Embedded
		@EmbeddedColumnNaming("weigh_%s")
		EntityJob weigh = EntityJob.ready();

		@Embedded
		@EmbeddedColumnNaming("route_%s")
		EntityJob route = EntityJob.ready();

	}

	@Entity(name = "Pet")
	static class Pet extends Numbered {

	}

	@Entity(name = "Dog")
	static class Dog extends Pet {

	}

	@Entity(name = "Puppy")
	static class Puppy extends Dog {

	}

	@Entity(name = "Vehicle")
	@Inheritance(strategy = InheritanceType.JOINED)
	static class Vehicle {

		@Id
		long id;

	}

	@Entity(name = "Truck")
	@PrimaryKeyJoinColumn(name = "vehicle")
	static class Truck extends Vehicle {

		@Embedded
		EntityJob job = EntityJob.ready();

	}

}
