package dev.ballast.support;

import com.google.protobuf.ByteString;
import dev.ballast.api.client.Reader;
import dev.ballast.api.object.Described;
import dev.ballast.api.object.Difference;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import io.kubernetes.client.proto.V1Apps.ControllerRevision;
import java.util.Comparator;
import java.util.List;

/**
 * A ControllerRevision: one pod template that a StatefulSet or a DaemonSet has had.
 *
 * @param number its place in the history; the highest is the newest
 * @param data the patch that restores the template. The stock manager compares these very bytes.
 */
public record Revision(Metadata metadata, long number, ByteString data) implements Described {
  public static final Kind<Revision> KIND = Kinds.CONTROLLER_REVISION.projectedWith(Revision::of);

  /** The label by which a pod names its revision. */
  public static final String POD_LABEL = "controller-revision-hash";

  public static final Comparator<Revision> OLDEST_FIRST =
      Comparator.comparingLong(Revision::number)
          .thenComparing(revision -> revision.metadata().created())
          .thenComparing(Revision::name);

  private static final String ALPHABET = "bcdfghjklmnpqrstvwxz2456789";
  private static final int FNV_OFFSET = 0x811c9dc5;
  private static final int FNV_PRIME = 0x01000193;

  static Revision of(Metadata metadata, ControllerRevision model) {
    return new Revision(metadata, model.getRevision(), model.getData().getRaw());
  }

  static Revision of(ControllerRevision model) {
    return of(Metadata.of(model.getMetadata()), model);
  }

  /** The data that the stock manager writes for a template in the server's own JSON. */
  public static ByteString dataOf(Json template) {
    Json patch = Json.EMPTY.with(List.of("spec", "template"), template.with("$patch", "replace"));
    return ByteString.copyFromUtf8(KubernetesJson.print(patch));
  }

  /** The hash in the name that the stock manager gives a StatefulSet's revision. */
  public static String hashOf(ByteString data, int collisionCount) {
    int hash = FNV_OFFSET;
    for (byte next : data.concat(ByteString.copyFromUtf8("" + collisionCount)).toByteArray()) {
      hash = hash * FNV_PRIME ^ Byte.toUnsignedInt(next);
    }
    var name = new StringBuilder();
    Integer.toUnsignedString(hash)
        .chars()
        .forEach(digit -> name.append(ALPHABET.charAt(digit % ALPHABET.length())));
    return name.toString();
  }

  public String name() {
    return metadata.name();
  }

  /** The pod template, or an {@link IllegalArgumentException} if the data holds none. */
  public Json template() {
    Json template = Json.parse(data.toStringUtf8()).at("spec", "template");
    if (!template.exists()) {
      throw new IllegalArgumentException("ControllerRevision " + name() + " holds no pod template");
    }
    return template.with("$patch", null);
  }

  /** Whether it makes the same pods as {@code template}, however it spells them. */
  public boolean means(Json template) {
    try {
      return TemplateMeaning.of(template()).equals(TemplateMeaning.of(template));
    } catch (IllegalArgumentException _) {
      return false; // Anyone may store anything in a revision.
    }
  }

  /** What the newest of an owner's revisions changes in the template of the one before it. */
  public static List<Difference> latestChanges(Reader reader, Metadata owner) {
    List<Revision> own =
        reader.list(KIND, owner.namespace()).stream()
            .filter(it ->
                it.metadata
                    .controller()
                    .filter(controller -> controller.uid().equals(owner.uid()))
                    .isPresent())
            .sorted(OLDEST_FIRST)
            .toList();
    try {
      return own.size() < 2
          ? List.of()
          : Difference.between(own.get(own.size() - 2).template(), own.getLast().template());
    } catch (IllegalArgumentException _) {
      return List.of();
    }
  }
}
