package dev.ballast.runtime.cache;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DoubtTest {
  private static final long SECOND = 1_000_000_000;

  private final Doubt doubt = new Doubt();

  @Test
  void aWatchThatStaysOpenEndsIt() {
    doubt.unreachable(0);
    doubt.watchOpened(SECOND);

    assertThat(doubt.lapses(SECOND + SECOND / 10)).isFalse();
    assertThat(doubt.lapses(SECOND + SECOND / 2)).isTrue();
    assertThat(doubt.isHeld()).isFalse();
  }

  @Test
  void aRefusedWatchLeavesItToTheListButNotForEver() {
    doubt.unreachable(0);
    doubt.watchOpened(SECOND);
    doubt.watchRefused(SECOND);

    assertThat(doubt.lapses(10 * SECOND)).isFalse();
    assertThat(doubt.lapses(12 * SECOND)).isTrue();
  }

  @Test
  void aVersionThatMerelyExpiredRaisesNone() {
    doubt.watchRefused(0);

    assertThat(doubt.isHeld()).isFalse();
    assertThat(doubt.end()).isFalse();
  }
}
