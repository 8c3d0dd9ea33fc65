package dev.ballast.storage.attach;

import dev.ballast.api.object.Described;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;

/**
 * A claim's volume.
 *
 * @param volume empty unless the claim is Bound
 */
record BoundClaim(Metadata metadata, String volume) implements Described {
  static final Kind<BoundClaim> KIND =
      Kinds.CLAIM.projectedWith((metadata, claim) ->
          new BoundClaim(
              metadata,
              claim.getStatus().getPhase().equals("Bound") ? claim.getSpec().getVolumeName() : ""));
}
