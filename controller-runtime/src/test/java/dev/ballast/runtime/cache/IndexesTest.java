package dev.ballast.runtime.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class IndexesTest {
  private final Map<Key, Entry> entries = new HashMap<>();
  private final Indexes indexes = new Indexes(entries);

  @Test
  void theIndexOfALabelGoesOnceNobodyAsksForIt() {
    var asked = new IndexFunctions.Label("app");
    indexes.keys(IndexFunctions.NAMESPACE, "ns");
    indexes.keys(new IndexFunctions.Label("tenant-of-last-week"), "ns/x");

    for (int sweep = 0; sweep <= Indexes.IDLE_SWEEPS; sweep++) {
      indexes.keys(asked, "ns/web");
      indexes.sweep();
    }

    assertThat(indexes.size()).isEqualTo(2);
  }

  @Property(tries = 50, seed = "1")
  void anIndexAgreesWithAScanAfterAnyChanges(@ForAll long seed) {
    var random = new Random(seed);
    var label = new IndexFunctions.Label("app");
    for (int step = 0; step < 100; step++) {
      var metadata =
          Entries.metadata(
              "" + random.nextInt(5), "uid", step, Map.of("app", "" + random.nextInt(3)));
      Entry after = random.nextInt(4) == 0 ? null : new Entry(metadata, List.of(), _ -> null);
      Entry before =
          after == null ? entries.remove(metadata.key()) : entries.put(metadata.key(), after);
      indexes.changed(metadata.key(), before, after);

      String app = "" + random.nextInt(3);
      assertThat(indexes.keys(label, "ns/" + app))
          .containsExactlyInAnyOrderElementsOf(
              entries.values().stream()
                  .map(Entry::metadata)
                  .filter(it -> it.labels().containsValue(app))
                  .map(Metadata::key)
                  .toList());
    }
  }
}
