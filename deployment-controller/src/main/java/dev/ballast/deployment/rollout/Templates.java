package dev.ballast.deployment.rollout;

import com.google.protobuf.CodedOutputStream;
import dev.ballast.support.PodTemplates;
import io.kubernetes.client.proto.Meta.ManagedFieldsEntry;
import io.kubernetes.client.proto.V1.PodTemplateSpec;
import io.kubernetes.client.proto.V1Apps.Deployment;
import io.kubernetes.client.proto.V1Apps.ReplicaSet;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.stream.IntStream;

/** Tells which ReplicaSet holds a Deployment's pod template, and names a new one. */
public final class Templates {
  static final String HASH_LABEL = "pod-template-hash";

  private static final String ALPHABET = "bcdfghjklmnpqrstvwxz2456789";
  private static final int HASH_LENGTH = 10;

  private Templates() {}

  /**
   * The index of the current set among {@code sets}, oldest first, or {@link Fleet#NONE}. It is the
   * oldest with an equal template. Failing that, it is one that was made from this template and
   * that only admission has changed: another would be changed just the same, without end.
   */
  public static int currentAmong(List<ReplicaSet> sets, Deployment deployment) {
    PodTemplateSpec wanted = deployment.getSpec().getTemplate();
    return IntStream.range(0, sets.size())
        .filter(i -> areEqual(sets.get(i).getSpec().getTemplate(), wanted))
        .findFirst()
        .orElseGet(() -> madeFrom(deployment, sets));
  }

  /** Equality as Kubernetes means it: the hash label aside, and quantities by their values. */
  static boolean areEqual(PodTemplateSpec one, PodTemplateSpec other) {
    return PodTemplates.areEqual(withoutHash(one), withoutHash(other));
  }

  static PodTemplateSpec withoutHash(PodTemplateSpec template) {
    return template.toBuilder()
        .setMetadata(template.getMetadata().toBuilder().removeLabels(HASH_LABEL))
        .build();
  }

  /** The hash of a template. Clusters store it, so its recipe must never change. */
  static String hash(PodTemplateSpec template, int collisions) {
    byte[] bytes = new byte[template.getSerializedSize()];
    try {
      CodedOutputStream out = CodedOutputStream.newInstance(bytes);
      out.useDeterministicSerialization();
      template.writeTo(out);
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(collisions).array());
      long bits = ByteBuffer.wrap(digest.digest(bytes)).getLong() >>> 1;
      StringBuilder hash = new StringBuilder();
      for (; hash.length() < HASH_LENGTH; bits /= ALPHABET.length()) {
        hash.append(ALPHABET.charAt((int) (bits % ALPHABET.length())));
      }
      return hash.toString();
    } catch (IOException | NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private static int madeFrom(Deployment deployment, List<ReplicaSet> sets) {
    int collisions = deployment.getStatus().getCollisionCount();
    // Another manager's runaway can leave a huge count, and only the last few can be ours.
    for (int count = collisions; count >= Math.max(0, collisions - sets.size()); count--) {
      String suffix = "-" + hash(deployment.getSpec().getTemplate(), count);
      for (int i = 0; i < sets.size(); i++) {
        ReplicaSet set = sets.get(i);
        if (set.getMetadata().getName().endsWith(suffix)
            && set.getMetadata().getManagedFieldsList().stream().noneMatch(Templates::isEdit)) {
          return i;
        }
      }
    }
    return Fleet.NONE;
  }

  // What a webhook changes is recorded under no manager, or under the one whose request it was.
  private static boolean isEdit(ManagedFieldsEntry entry) {
    return !entry.getManager().equals("ballast")
        && entry.getFieldsV1().getRaw().toStringUtf8().contains("\"f:template\"");
  }
}
