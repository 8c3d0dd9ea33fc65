package dev.ballast.node;

import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import dev.ballast.api.object.Metadata;
import dev.ballast.node.model.NodeView;
import dev.ballast.node.model.Resident;
import io.kubernetes.client.proto.V1;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Nodes and pods, from protobuf's text format. */
public final class Samples {
  private Samples() {}

  private static void merge(Message.Builder builder, String text) {
    try {
      TextFormat.merge(text, builder);
    } catch (TextFormat.ParseException e) {
      throw new IllegalArgumentException(e);
    }
  }

  /** A node whose Ready condition has this status; none if that is empty. */
  public static NodeView node(String name, String ready, String more) {
    var node = V1.Node.newBuilder();
    node.getMetadataBuilder().setName(name).setUid(name);
    merge(node, more);
    if (!ready.isEmpty()) {
      node.getStatusBuilder().addConditionsBuilder().setType("Ready").setStatus(ready);
    }
    return NodeView.of(Metadata.of(node.getMetadata()), node.build());
  }

  /**
   * Taints such as {@code unreachable:NoExecute}, with the prefix of the built-in ones left out.
   */
  public static String taints(String words) {
    return Stream.of(words.split(" "))
        .filter(word -> !word.isEmpty())
        .map(word ->
            "taints {key: 'node.kubernetes.io/%s' effect: '%s'}"
                .formatted(word.split(":", -1)[0], word.split(":", -1)[1]))
        .collect(Collectors.joining(" ", "spec {", "}"));
  }

  public static Resident pod(String text) {
    var pod = V1.Pod.newBuilder();
    merge(pod, text);
    return Resident.of(Metadata.of(pod.getMetadata()), pod.build());
  }
}
