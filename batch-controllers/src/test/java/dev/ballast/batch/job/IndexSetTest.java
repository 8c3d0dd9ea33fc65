package dev.ballast.batch.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IndexSetTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                   | 9          | ''           | 0
          0-1                  | 9          | 0,1          | 2
          0,2-5                | 9          | 0,2-5        | 5
          0,2-5,8              | 4          | 0,2,3        | 3
          4,1,2,3,3            | 9          | 1-4          | 4
          x,5-2,-1,,7          | 9          | 7            | 1
          0-2147483646         | 2147483647 | 0-2147483646 | 2147483647
          """)
  void isCutToFitAndSpelledAsUpstreamDoes(String text, int completions, String spelled, int size) {
    IndexSet set = IndexSet.parse(text, completions);

    assertThat(set).hasToString(spelled);
    assertThat(set.size()).isEqualTo(size);
  }

  @Property(seed = "1", tries = 300)
  void agreesWithABitSet(@ForAll long some, @ForAll long others) {
    BitSet bits = BitSet.valueOf(new long[] {some});
    IndexSet set = IndexSet.parse(of(some).toString(), 64);

    assertThat(IntStream.range(-1, 65).filter(set::contains).toArray())
        .isEqualTo(bits.stream().toArray());
    assertThat(set.shared(of(others))).isEqualTo(Long.bitCount(some & others));
    assertThat(set.lowestAbsent(5, 40))
        .isEqualTo(IntStream.range(0, 40).filter(i -> !bits.get(i)).limit(5).boxed().toList());
  }

  private static IndexSet of(long bits) {
    return IndexSet.EMPTY.with(BitSet.valueOf(new long[] {bits}).stream().boxed().toList());
  }
}
