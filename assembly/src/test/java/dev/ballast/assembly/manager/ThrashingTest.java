package dev.ballast.assembly.manager;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.assembly.manager.Thrashing.Reading;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThrashingTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "collecting all the time, 3/3 3/3 3/3 3/3 3/3, true",
    "collecting three quarters of it, 3/4 3/4 3/4 3/4 3/4, true",
    "too early to tell, 3/3 3/3 3/3 3/3, false",
    "full but working, 2/3 2/3 2/3 2/3 2/3, false",
    "one period of progress, 3/3 3/3 1/3 3/3 3/3, false",
    "collecting again after progress, 1/3 3/3 3/3 3/3 3/3 3/3, true",
    "room in the heap for a moment, 3/3 3/3 3/3 room 3/3 3/3 3/3, false",
    "frozen in one collection, 0/3 0/3 600/600 0/3 0/3, false",
  })
  void onlyLastingCollectionIsThrashing(String story, String periods, boolean expected) {
    var thrashing = new Thrashing();
    var reading = new Reading(90_000, 5_000);
    boolean shown = thrashing.isShownBy(reading);
    for (String period : periods.split(" ", -1)) {
      if (period.equals("room")) {
        thrashing.forget();
        continue;
      }
      String[] seconds = period.split("/", -1);
      reading =
          new Reading(
              reading.millis() + 1000 * Long.parseLong(seconds[1]),
              reading.collectingMillis() + 1000 * Long.parseLong(seconds[0]));
      shown = thrashing.isShownBy(reading);
    }

    assertThat(shown).as(story).isEqualTo(expected);
  }
}
