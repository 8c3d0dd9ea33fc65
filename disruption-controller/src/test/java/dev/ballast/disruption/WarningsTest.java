package dev.ballast.disruption;

import static dev.ballast.disruption.Samples.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.mockingDetails;

import dev.ballast.api.Events;
import java.util.List;
import org.junit.jupiter.api.Test;

class WarningsTest {
  private final Events events = mock();
  private final Warnings warnings = new Warnings(events);

  @Test
  void aTroubleIsSentOnceHoweverLongItLastsAndWhateverItsCount() {
    for (int minute = 0; minute < 30; minute++) {
      report(minute * 60, false, Trouble.unmanaged(minute + 1));
    }
    assertThat(sent()).isOne();
  }

  @Test
  void aTroubleThatComesAndGoesIsSentTwiceInTenMinutes() {
    for (int second = 0; second < 1200; second += 2) {
      report(second, false, Trouble.unmanaged(1));
      report(second + 1, false);
    }
    assertThat(sent()).isEqualTo(4);
  }

  @Test
  void aTakeoverSendsOnlyWhatAppearsAfterIt() {
    report(0, true, Trouble.unmanaged(1));
    assertThat(sent()).isZero();

    report(1, true, Trouble.unmanaged(1), Trouble.unscalable("Job", 1));
    assertThat(sent()).isOne();
  }

  private void report(int second, boolean settled, Trouble... troubles) {
    warnings.report(
        Samples.budget("max 0").build(), List.of(troubles), settled, NOW.plusSeconds(second));
  }

  private int sent() {
    return mockingDetails(events).getInvocations().size();
  }
}
