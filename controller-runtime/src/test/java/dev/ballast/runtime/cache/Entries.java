package dev.ballast.runtime.cache;

import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Cached objects for tests. */
final class Entries {
  private Entries() {}

  static Metadata metadata(String name, String uid, long version, Map<String, String> labels) {
    return new Metadata(
        new Key("ns", name),
        uid,
        "" + version,
        0,
        labels,
        List.of(),
        List.of(),
        Instant.EPOCH,
        null);
  }

  static Entry entry(String name, String uid, long version) {
    return new Entry(metadata(name, uid, version, Map.of()), List.of(), _ -> null);
  }
}
