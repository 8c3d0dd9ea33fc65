package dev.ballast.runtime.cache;

import dev.ballast.api.object.Metadata;
import dev.ballast.runtime.cache.Store.IndexFunction;
import java.util.Collection;
import java.util.List;

/** The indexes that every cache offers. */
final class IndexFunctions {
  static final IndexFunction NAMESPACE = entry -> List.of(entry.metadata().namespace());

  static final IndexFunction CONTROLLER_UID =
      entry -> entry.metadata().controller().map(owner -> List.of(owner.uid())).orElse(List.of());

  /** Files objects by their namespace and the value of one label. */
  record Label(String key) implements IndexFunction {
    static String value(String namespace, String label) {
      return namespace + "/" + label;
    }

    @Override
    public Collection<String> apply(Entry entry) {
      Metadata metadata = entry.metadata();
      String label = metadata.labels().get(key);
      return label == null ? List.of() : List.of(value(metadata.namespace(), label));
    }
  }

  private IndexFunctions() {}
}
