package dev.ballast.runtime.wire;

import static dev.ballast.runtime.wire.MetadataDecoder.WORDS;

import com.google.protobuf.ByteString;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Pod;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads the lean {@link Pod} straight from the wire, without building the model. */
final class PodDecoder {
  private static final ByteString DELETION_COST =
      ByteString.copyFromUtf8("controller.kubernetes.io/pod-deletion-cost");
  private static final Interner<Pod.Requests> REQUESTS = new Interner<>();

  private final List<Pod.Container> containers = new ArrayList<>();
  private final Set<String> sidecars = new HashSet<>();
  private Map<String, String> podRequests = Map.of();
  private String node = "";

  private PodDecoder() {}

  static Pod decode(ByteString pod, Metadata metadata) {
    var spec = new PodDecoder();
    spec.readSpec(Fields.first(pod, V1.Pod.SPEC_FIELD_NUMBER));
    var status = new PodStatusDecoder(Fields.first(pod, V1.Pod.STATUS_FIELD_NUMBER), spec.sidecars);
    return status.complete(
        metadata,
        spec.node,
        deletionCost(Fields.first(pod, V1.Pod.METADATA_FIELD_NUMBER)),
        REQUESTS.share(new Pod.Requests(spec.podRequests, List.copyOf(spec.containers))));
  }

  private void readSpec(ByteString spec) {
    for (var field = new Fields(spec); field.next(); ) {
      switch (field.number()) {
        case V1.PodSpec.NODENAME_FIELD_NUMBER -> node = WORDS.share(field.text());
        case V1.PodSpec.RESOURCES_FIELD_NUMBER -> podRequests = requests(field.bytes());
        case V1.PodSpec.CONTAINERS_FIELD_NUMBER -> containers.add(container(field.bytes()));
        case V1.PodSpec.INITCONTAINERS_FIELD_NUMBER -> readInitContainer(field.bytes());
        default -> {}
      }
    }
  }

  private void readInitContainer(ByteString bytes) {
    if (Fields.firstText(bytes, V1.Container.RESTARTPOLICY_FIELD_NUMBER).equals("Always")) {
      Pod.Container sidecar = container(bytes);
      containers.add(sidecar);
      sidecars.add(sidecar.name());
    }
  }

  private static Pod.Container container(ByteString container) {
    return new Pod.Container(
        Fields.firstText(container, V1.Container.NAME_FIELD_NUMBER),
        requests(Fields.first(container, V1.Container.RESOURCES_FIELD_NUMBER)));
  }

  private static Map<String, String> requests(ByteString resources) {
    Map<String, String> requests = new HashMap<>();
    for (var field = new Fields(resources); field.next(); ) {
      if (field.number() == V1.ResourceRequirements.REQUESTS_FIELD_NUMBER) {
        ByteString entry = field.bytes();
        requests.put(Fields.firstText(entry, 1), Fields.firstText(Fields.first(entry, 2), 1));
      }
    }
    return Map.copyOf(requests);
  }

  private static int deletionCost(ByteString objectMeta) {
    for (var field = new Fields(objectMeta); field.next(); ) {
      if (field.number() == ObjectMeta.ANNOTATIONS_FIELD_NUMBER) {
        ByteString entry = field.bytes();
        if (Fields.first(entry, 1).equals(DELETION_COST)) {
          try {
            return Integer.parseInt(Fields.firstText(entry, 2));
          } catch (NumberFormatException _) {
            return 0; // As upstream: a cost that predates validation is no cost.
          }
        }
      }
    }
    return 0;
  }
}
