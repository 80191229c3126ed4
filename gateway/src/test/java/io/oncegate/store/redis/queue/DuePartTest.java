package io.oncegate.store.redis.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.util.List;
import org.junit.jupiter.api.Test;

class DuePartTest {
  private static final DuePart CROWDED = new DuePart(0, 50_000, List.of(20L, 21L, 22L, 23L));
  private static final DuePart QUIET = new DuePart(255, 2, List.of(10L, 22L, 22L, 22L));

  @Test
  void theEarliestEntryIsTakenHoweverCrowdedAnotherPartIs() {
    assertThat(DuePart.share(List.of(CROWDED, QUIET), 1)).containsExactly(entry(255, 1));
    assertThat(DuePart.share(List.of(CROWDED, QUIET), 3))
        .containsExactly(entry(255, 1), entry(0, 2));
  }

  @Test
  void noPartIsAskedForMoreThanItHas() {
    assertThat(DuePart.share(List.of(CROWDED, QUIET), 100))
        .containsExactly(entry(255, 2), entry(0, 98));
    assertThat(DuePart.share(List.of(QUIET), 100)).containsExactly(entry(255, 2));
  }

  @Test
  void partsThatAreEquallyLateShareAlike() {
    DuePart twin = new DuePart(1, CROWDED.count(), CROWDED.times());

    assertThat(DuePart.share(List.of(CROWDED, twin), 100).values()).containsExactly(50, 50);
  }
}
