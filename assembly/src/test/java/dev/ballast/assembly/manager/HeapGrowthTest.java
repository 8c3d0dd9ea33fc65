package dev.ballast.assembly.manager;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeapGrowthTest {
  private final HeapGrowth growth = new HeapGrowth();

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "large from the start, 2048, false",
    "of a fixed size, 512 512 512, false",
    "a small one that grows a little, 32 56, false",
    "a small one that doubles, 32 64, true",
    "a large one that grows by a fifth, 400 480, false",
    "growth in small steps adds up, 400 440 480 520, true",
    "growth since the JVM itself shrank it, 400 100 150, true",
  })
  void heapIsCollectedOnceItHasGrownByAQuarter(String story, String mebibytes, boolean due) {
    var answers =
        Stream.of(mebibytes.split(" ", -1))
            .map(size -> growth.isDueAt(Long.parseLong(size) << 20))
            .toList();

    assertThat(answers.getLast()).as(story).isEqualTo(due);
  }

  @Test
  void heapThatIsAllInUseIsNotCollectedOverAndOver() {
    assertThat(growth.isDueAt(100L << 20)).isFalse();
    assertThat(growth.isDueAt(400L << 20)).isTrue();

    growth.collectedTo(450L << 20);

    assertThat(growth.isDueAt(450L << 20)).isFalse();
  }
}
