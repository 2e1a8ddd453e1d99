package dev.queuejob.entity.store;

import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;

class BookmarkTests {

	private static final long SECOND = 1_000_000_000;

	private final Bookmark bookmark = new Bookmark(0);

	@Test
	void quickClaimsAlwaysStartAtTheHead() {
		assertThat(bookmark.advance(bookmark.start(0), 77L, 0, 1000)).isFalse();
		assertThat(bookmark.start(1000)).isEqualTo(Bookmark.HEAD);
	}

	@Test
	void aSlowHeadGetsATenthOfTheTime() {
		bookmark.advance(bookmark.start(0), 77L, 0, SECOND);
		assertThat(bookmark.start(10 * SECOND - 1)).isEqualTo(77);
		assertThat(bookmark.start(10 * SECOND)).isEqualTo(Bookmark.HEAD);
	}

	@Test
	void reachingTheEndFromTheBookmarkOwesTheHeadOneLook() {
		bookmark.advance(Bookmark.HEAD, 77L, 0, SECOND);
		assertThat(bookmark.advance(77, null, SECOND, 2 * SECOND)).isTrue();
		assertThat(bookmark.advance(78, null, 2 * SECOND, 3 * SECOND)).isFalse();
		assertThat(bookmark.untilHead(3 * SECOND)).hasSeconds(7);
		bookmark.advance(Bookmark.HEAD, null, 10 * SECOND, 11 * SECOND);
		assertThat(bookmark.untilHead(11 * SECOND)).isNull();
	}

}
