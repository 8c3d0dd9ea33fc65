package dev.ballast.runtime.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.runtime.cache.StallDetector.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StallDetectorTest {
  private final StallDetector silence = new StallDetector(0);

  private static long at(int second) {
    return Duration.ofSeconds(second).toNanos();
  }

  private List<String> verdicts(int from, int to, boolean behind) {
    return IntStream.rangeClosed(from, to)
        .mapToObj(second -> silence.judge(at(second), behind) + " at " + second)
        .filter(verdict -> !verdict.startsWith("FINE"))
        .toList();
  }

  @Test
  void aWatchThatIgnoresOurWriteIsReopenedTwiceAndThenReplacedByAList() {
    assertThat(verdicts(30, 39, true))
        .containsExactly("REOPEN at 33", "REOPEN at 36", "LIST at 39");
  }

  @Test
  void aWatchThatIsMerelyBehindIsLeftAlone() {
    for (int second = 0; second < 100; second += 2) {
      silence.heard(at(second));
      assertThat(silence.judge(at(second + 1), true)).isEqualTo(Verdict.FINE);
    }
  }

  @Test
  void missedBookmarksReopenButNeverList() {
    assertThat(verdicts(0, 230, false))
        .containsExactly("REOPEN at 75", "REOPEN at 150", "REOPEN at 225");
  }

  @Test
  void aWriteOfUnknownOutcomeCostsOneReopening() {
    silence.suspect();
    assertThat(verdicts(10, 60, false)).containsExactly("REOPEN at 13");
  }
}
