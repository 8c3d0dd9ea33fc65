package dev.ballast.node.lifecycle;

import static dev.ballast.node.Samples.node;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.node.model.NodeView;
import dev.ballast.node.model.Renewal;
import java.time.Duration;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PulseTest {
  private static final Duration GRACE = Duration.ofSeconds(50);
  private static final NodeView READY = node("a", "True", "");
  private static final NodeView UNKNOWN = node("a", "Unknown", "");

  private Pulse pulse;
  private Duration now;
  private long renewal;
  private long cached;

  PulseTest() {
    begin();
  }

  private void begin() {
    now = Duration.ZERO;
    renewal = 1000;
    cached = renewal;
    pulse = new Pulse(READY, cached, now, Duration.ofDays(1));
  }

  /**
   * Ten seconds pass. In b the kubelet renews, in h too but the watch hides it, in r too but with
   * its clock set back. In a dot it is silent, in x the server is down, and in s it is slow.
   */
  private boolean step(int event) {
    now = now.plusSeconds(10);
    renewal += event == 'b' || event == 'h' ? 1 : event == 'r' ? -100 : 0;
    cached = event == 'b' || event == 'r' ? renewal : cached;
    pulse.see(READY, cached, now);
    if (pulse.needsRead(now, GRACE)) {
      if (event == 'x') {
        pulse.readFailed();
      } else {
        pulse.read(renewal, event == 's', now, GRACE);
      }
    }
    return pulse.wasFoundLost(now);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          .........             | 6
          bb.........           | 8
          br.........           | 8
          hhhhhhhhhhhhhhhhhhhh  | 0
          hhh.........          | 9
          xxxxxxxxxxxxxxxxxxxx  | 0
          xxxxxxxx.........     | 15
          xxxx.........         | 11
          ssssssssssss          | 9
          """)
  void aNodeIsLostOnlyAfterAGracePeriodInWhichItCouldHaveRenewed(String events, int lostAtStep) {
    assertThat(
            IntStream.range(0, events.length())
                    .filter(i -> step(events.charAt(i)))
                    .findFirst()
                    .orElse(-1)
                + 1)
        .isEqualTo(lostAtStep);
  }

  @Test
  void aNodeThatNeverReportedIsTimedFromItsCreationUnlessItHasALease() {
    NodeView mute = node("a", "", "");

    assertThat(new Pulse(mute, Renewal.NONE, now, Duration.ofHours(1)).needsRead(now, GRACE))
        .isTrue();
    assertThat(new Pulse(mute, 1, now, Duration.ofHours(1)).needsRead(now, GRACE)).isFalse();
  }

  @Test
  void aHeartbeatBetweenTheFindingAndTheMarkStillCounts() {
    "......".chars().forEach(this::step);
    assertThat(pulse.isHeard()).isFalse();

    step('b');
    pulse.see(UNKNOWN, cached, now);

    assertThat(pulse.isHeard()).isTrue();
  }

  @Test
  void anotherWritersMarkIsBelievedUntilTheNextHeartbeat() {
    pulse.see(UNKNOWN, cached, now);
    assertThat(pulse.isHeard()).isFalse();

    pulse.see(UNKNOWN, cached + 1, now);
    assertThat(pulse.isHeard()).isTrue();
  }

  @Property(tries = 300, seed = "18")
  void aKubeletThatRenewsWheneverItCanIsNeverLost(
      @ForAll @Chars({'b', 'h', 'x'}) @StringLength(max = 60) String events) {
    begin();

    // After each outage it takes the kubelet two more steps to find the server.
    assertThat(events.replaceAll("x(?=[bh])", "x..").chars().noneMatch(this::step)).isTrue();
  }
}
