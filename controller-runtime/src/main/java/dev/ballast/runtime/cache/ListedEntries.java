package dev.ballast.runtime.cache;

import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.runtime.wire.Payload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** Makes a list's items into entries, a batch at a time and on every core: a start waits for it. */
final class ListedEntries {
  /** More than a first page, which a large list reads only to discard. */
  static final int BATCH = 512;

  /** A Secret may be a MiB of which its projection keeps nothing. */
  static final int BATCH_BYTES = 8 << 20;

  private record Item(Payload payload, Metadata metadata) {}

  private final BiFunction<Payload, Metadata, Entry> decode;
  private final List<Item> batch = new ArrayList<>();
  private final Map<Key, Entry> entries = new HashMap<>();
  private long batchBytes;

  ListedEntries(BiFunction<Payload, Metadata, Entry> decode) {
    this.decode = decode;
  }

  void add(Payload item) {
    batch.add(new Item(item, item.metadata()));
    // A JSON page is held whole in any case.
    if (item instanceof Payload.Protobuf protobuf) {
      batchBytes += protobuf.bytes().size();
    }
    if (batch.size() == BATCH || batchBytes >= BATCH_BYTES) {
      decodeBatch();
    }
  }

  void clear() {
    beginBatch();
    entries.clear();
  }

  Map<Key, Entry> all() {
    decodeBatch();
    return entries;
  }

  private void decodeBatch() {
    batch.parallelStream()
        .map(item -> decode.apply(item.payload(), item.metadata()))
        .toList()
        .forEach(entry -> entries.put(entry.metadata().key(), entry));
    beginBatch();
  }

  private void beginBatch() {
    batch.clear();
    batchBytes = 0;
  }
}
