package dev.ballast.storage.protection;

import dev.ballast.api.cache.Index;
import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.ResourceType;
import dev.ballast.storage.shared.Explanations;
import dev.ballast.storage.shared.Notice;
import dev.ballast.storage.shared.StorageKinds;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Says which volumes and claims keep a VolumeAttributesClass. */
public final class AttributesClassExplainer implements Explainer {
  @Override
  public ResourceType type() {
    return StorageKinds.ATTRIBUTES_CLASS.type();
  }

  @Override
  public List<String> shortNames() {
    return List.of("vac");
  }

  @Override
  public Explanation explain(Evidence evidence, Key key, Instant now) {
    ObjectMeta meta =
        Explanations.require(evidence, StorageKinds.ATTRIBUTES_CLASS, key).getMetadata();
    String users =
        Notice.names(
            Stream.concat(
                users(evidence, Kinds.VOLUME, AttributesClassProtection.VOLUME_CLASSES, key)
                    .map(it -> "volume " + it),
                users(evidence, Kinds.CLAIM, AttributesClassProtection.CLAIM_CLASSES, key)
                    .map(it -> "claim " + it)));
    String use =
        users.isEmpty()
            ? "no volume or claim that you may read names it"
            : "it is named by " + users;
    if (!meta.hasDeletionTimestamp()) {
      return Explanations.of("Active: " + use);
    }
    return users.isEmpty()
        ? Explanations.awaiting("Terminating: " + use, AttributesClassProtection.NAME)
        : Explanations.of(
            "Terminating: " + use,
            "Move those claims to another class, or delete them and their volumes");
  }

  private static <T> Stream<Key> users(Evidence evidence, Kind<T> kind, Index<T> classes, Key key) {
    return evidence.list(kind, "").stream()
        .filter(it -> classes.valuesOf(it).contains(key.name()))
        .map(it -> kind.metadata(it).key());
  }

  @Override
  public boolean joinsTriage() {
    return false;
  }
}
