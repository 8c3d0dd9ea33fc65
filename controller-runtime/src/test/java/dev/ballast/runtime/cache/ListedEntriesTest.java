package dev.ballast.runtime.cache;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.runtime.wire.Payload;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1.Secret;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ListedEntriesTest {
  private static final int BATCH = ListedEntries.BATCH;

  private final AtomicInteger decoded = new AtomicInteger();
  private final ListedEntries listed =
      new ListedEntries((_, metadata) -> {
        decoded.incrementAndGet();
        return new Entry(metadata, List.of(), _ -> null);
      });

  @ParameterizedTest
  @ValueSource(ints = {0, 1, BATCH - 1, BATCH, BATCH + 1, 3 * BATCH + 7})
  void aListThatStartsAgainHasEachLaterItemAndNoEarlierOne(int size) {
    names("earlier-", size).forEach(this::add);
    listed.clear();
    names("later-", size).forEach(this::add);

    Map<Key, Entry> entries = listed.all();

    assertThat(entries.keySet().stream().map(Key::name).sorted())
        .containsExactlyElementsOf(names("later-", size));
    assertThat(entries)
        .allSatisfy((key, entry) -> assertThat(entry.metadata().key()).isEqualTo(key));
  }

  @Test
  void fewLargeItemsAreHeldUndecoded() {
    ByteString release = ByteString.copyFrom(new byte[1 << 20]);
    int added = 0;
    for (String name : names("release-", 30)) {
      Secret secret =
          Secret.newBuilder()
              .setMetadata(ObjectMeta.newBuilder().setName(name))
              .putData("release", release)
              .build();
      listed.add(new Payload.Protobuf("Secret", secret.toByteString()));
      added++;

      assertThat((added - decoded.get()) * release.size()).isLessThan(ListedEntries.BATCH_BYTES);
    }
    assertThat(listed.all()).hasSize(added);
  }

  private void add(String name) {
    listed.add(new Payload.Document(Json.of(Map.of("metadata", Map.of("name", name)))));
  }

  private static List<String> names(String prefix, int size) {
    return IntStream.range(0, size).mapToObj(n -> prefix + n).sorted().toList();
  }
}
