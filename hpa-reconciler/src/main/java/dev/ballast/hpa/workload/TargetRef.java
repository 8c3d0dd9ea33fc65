package dev.ballast.hpa.workload;

import dev.ballast.api.cache.Index;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.ResourceType;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscaler;
import java.util.List;
import java.util.Locale;

/** Names a workload, in whatever version. */
public record TargetRef(String group, String kind, Key key) {
  public static final Index<HorizontalPodAutoscaler> INDEX =
      autoscaler -> List.of(of(autoscaler).id());

  public static TargetRef of(HorizontalPodAutoscaler autoscaler) {
    var target = autoscaler.getSpec().getScaleTargetRef();
    String apiVersion = target.getApiVersion();
    return new TargetRef(
        apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/'))),
        target.getKind(),
        new Key(autoscaler.getMetadata().getNamespace(), target.getName()));
  }

  public static TargetRef of(ResourceType type, Key key) {
    return new TargetRef(type.group(), type.kind(), key);
  }

  /** Whether it names this type. */
  public boolean is(ResourceType type) {
    return type.group().equals(group) && spells(kind, type.kind());
  }

  /** Upstream knows a kind by its proper name, and by that in lower case. */
  static boolean spells(String written, String kind) {
    return written.equals(kind) || written.equals(kind.toLowerCase(Locale.ROOT));
  }

  /** Its value in {@link #INDEX}, which is the same however the kind is spelt. */
  public String id() {
    return group + "/" + kind.toLowerCase(Locale.ROOT) + "/" + key;
  }

  @Override
  public String toString() {
    return kind + "/" + key.name();
  }
}
