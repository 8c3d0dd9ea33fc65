package dev.ballast.assembly.manager;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.assembly.manager.HeapWatch.Reading;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeapWatchTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "collecting all the time, 3/3 3/3 3/3 3/3 3/3, true",
    "collecting three quarters of it, 3/4 3/4 3/4 3/4 3/4, true",
    "too early to tell, 3/3 3/3 3/3 3/3, false",
    "full but working, 2/3 2/3 2/3 2/3 2/3, false",
    "one period of progress, 3/3 3/3 1/3 3/3 3/3, false",
    "frozen in one collection, 0/3 0/3 600/600 0/3 0/3, false",
  })
  void onlyLastingCollectionIsThrashing(String story, String periods, boolean thrashing) {
    List<Reading> readings = new ArrayList<>(List.of(new Reading(90_000, 5_000)));
    for (String period : periods.split(" ", -1)) {
      String[] seconds = period.split("/", -1);
      readings.add(
          new Reading(
              readings.getLast().millis() + 1000 * Long.parseLong(seconds[1]),
              readings.getLast().collectingMillis() + 1000 * Long.parseLong(seconds[0])));
    }

    assertThat(HeapWatch.isThrashing(readings)).as(story).isEqualTo(thrashing);
  }
}
