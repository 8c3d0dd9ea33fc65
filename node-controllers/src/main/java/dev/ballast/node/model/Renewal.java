package dev.ballast.node.model;

import dev.ballast.api.object.Described;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import io.kubernetes.client.proto.V1Coordination;

/**
 * A Lease's last renewal.
 *
 * @param time in microseconds of the epoch, by its holder's clock; {@link #NONE} if it has none
 */
public record Renewal(Metadata metadata, long time) implements Described {
  public static final Kind<Renewal> KIND = Kinds.LEASE.projectedWith(Renewal::of);
  public static final String NAMESPACE = "kube-node-lease";
  public static final long NONE = 0;

  private static Renewal of(Metadata metadata, V1Coordination.Lease lease) {
    var renewed = lease.getSpec().getRenewTime();
    return new Renewal(metadata, renewed.getSeconds() * 1_000_000 + renewed.getNanos() / 1000);
  }

  public static Key keyOf(String node) {
    return new Key(NAMESPACE, node);
  }
}
