package dev.queuejob.client;

import java.math.BigDecimal;

import tools.jackson.core.JacksonException;

class JsonPayloadCodecTests {

	private static final AtomicBoolean MARKER_INITIALIZED = new AtomicBoolean();

	private final PayloadCodec codec = new JsonPayloadCodec(List.of());

	private Object decode(String json, Type type) {
		return codec.decode(json.getBytes(StandardCharsets.UTF_8), type);
	}

	@Test
	void timesAndAmountsComeBackExactly() {
		ZonedDateTime paris = ZonedDateTime.parse("2030-07-01T10:15:30.123456789+02:00[Europe/Paris]");
		Booking booking = new Booking(paris, paris.toOffsetDateTime(), List.of(paris.toInstant()), new BigDecimal("10.50"), 3);
		assertThat(codec.decode(codec.encode(booking, Booking.class), Booking.class)).isEqualTo(booking);
	}

	@Test
	void anAddedOrRemovedFieldIsNoError() {
		assertThat(decode("{\"removed\": 1}", Booking.class)).isEqualTo(new Booking(null, null, null, null, 0));
	}

	@Test
	void aSubclassKeepsItsPropertiesAndAPlainObjectItsFields() {
		Parcel parcel = new Parcel();
		parcel.weight = 7;
		assertThat(((Parcel) codec.decode(codec.encode(parcel, Parcel.class), Parcel.class)).weight).isEqualTo(7);
	}

	@Test
	void storedDataPicksNoClass() {
		String name = JsonPayloadCodecTests.class.getName() + "$Marker";
		assertThat(decode("{\"@class\": \"" + name + "\"}", Object.class)).isEqualTo(Map.of("@class", name));
		assertThat(decode("[\"" + name + "\", {}]", Object.class)).isEqualTo(List.of(name, Map.of()));
		assertThat(MARKER_INITIALIZED).isFalse();
	}

	@Test
	void refusesDeepNestingAndTrailingText() {
		assertThatExceptionOfType(JacksonException.class).isThrownBy(() -> decode("[".repeat(500_000), Object.class));
		assertThatExceptionOfType(JacksonException.class).isThrownBy(() -> decode("\"a\" and more", String.class));
	}

	record Booking(ZonedDateTime start, OffsetDateTime made, List<Instant> changes, BigDecimal price, int seats) {
	}

	static class Parcel {

		private int weight;

	}

	static class Marker {

		static {
			MARKER_INITIALIZED.set(true);
		}

	}

}
