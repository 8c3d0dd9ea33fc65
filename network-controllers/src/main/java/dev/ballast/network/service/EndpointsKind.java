package dev.ballast.network.service;

import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import io.kubernetes.client.proto.V1;

/** Endpoints objects. */
public final class EndpointsKind {
  public static final ResourceType TYPE =
      new ResourceType("", "v1", "Endpoints", "endpoints", true);
  public static final Kind<V1.Endpoints> WHOLE =
      Kind.model(TYPE, V1.Endpoints.getDefaultInstance());

  /** For listeners, which would otherwise decode up to a thousand addresses at each change. */
  public static final Kind<Metadata> METADATA = Kind.metadataOnly(TYPE);

  private EndpointsKind() {}

  /** Whether the object is the lock of a leader election, and no Service's. */
  public static boolean isLock(V1.Endpoints endpoints) {
    return endpoints.getMetadata().containsAnnotations("control-plane.alpha.kubernetes.io/leader");
  }
}
