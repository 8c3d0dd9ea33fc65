package dev.ballast.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.ballast.api.client.Reader;
import dev.ballast.api.object.Kinds;
import dev.ballast.cluster.User;
import dev.ballast.cluster.Waiting;
import dev.ballast.runtime.DirectClient;
import dev.ballast.runtime.connection.Connection;
import dev.ballast.testkit.Manifest;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1Apps;
import io.kubernetes.client.proto.V1Discovery;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/**
 * A settled application, as a real server sends it, from which any number of copies are stamped. A
 * stamp replaces text with text of the same length, which leaves the protobuf framing valid.
 */
final class Specimen {
  static final int REPLICAS = 15;
  static final long FIRST_VERSION = 1_000_000_000L;

  private static final String APP = "app-000000";
  private static final String NAMESPACE = "space-000000";

  /**
   * Where one copy stands: its number, its namespace's, and how many nodes its pods spread over.
   */
  record Place(int app, int namespace, int nodes) {
    int pod(int replica) {
      return app * REPLICAS + replica;
    }
  }

  private final V1Apps.Deployment deployment;
  private final V1Apps.ReplicaSet set;
  private final V1.Pod pod;
  private final V1.Service service;
  private final V1Discovery.EndpointSlice slice;
  private final V1.Endpoints endpoints;

  private Specimen(Reader reader) {
    deployment = reader.list(Kinds.DEPLOYMENT, NAMESPACE).getFirst();
    set = reader.list(Kinds.REPLICA_SET, NAMESPACE).getFirst();
    pod = reader.list(Kinds.WHOLE_POD, NAMESPACE).getFirst();
    service = reader.list(Kinds.SERVICE, NAMESPACE).getFirst();
    slice = reader.list(Kinds.ENDPOINT_SLICE, NAMESPACE).getFirst();
    endpoints = reader.list(Services.ENDPOINTS, NAMESPACE).getFirst();
  }

  /** Has {@code subject} roll out a Deployment behind a Service, and takes their objects. */
  static Specimen capture(Stage stage, Subject subject) {
    stage.cluster.createNamespace(NAMESPACE);
    try (Running running = subject.startWhole(stage.cluster);
        var connection =
            Connection.open(Connection.Options.of(stage.cluster.kubeconfig(User.ADMIN)))) {
      for (Manifest part : List.of(Services.of(APP, REPLICAS, 1), Services.inFrontOf(APP))) {
        stage.api.create(Stage.collection(part.type(), NAMESPACE), part.json().toString());
      }
      stage.awaitRollouts(running, 1, 1);
      Waiting.pause(Duration.ofSeconds(2)); // Statuses and endpoints follow.
      return new Specimen(new DirectClient(connection).reader());
    }
  }

  static String node(int n) {
    return numbered("host-", n);
  }

  ByteString deployment(Place place) {
    return stamp(deployment, place);
  }

  ByteString replicaSet(Place place) {
    return stamp(set, place);
  }

  ByteString service(Place place) {
    return stamp(service, place);
  }

  ByteString pod(Place place, int replica, boolean ready, long version) {
    V1.ObjectReference reference = reference(place, replica);
    V1.Pod.Builder copy = pod.toBuilder();
    copy.getMetadataBuilder().setName(reference.getName()).setUid(reference.getUid());
    copy.getSpecBuilder().setNodeName(nodeOf(place, replica));
    V1.PodStatus.Builder status = copy.getStatusBuilder().setPodIP(ip(place, replica));
    status.getPodIPsBuilder(0).setIp(ip(place, replica));
    status.getConditionsBuilderList().stream()
        .filter(condition -> condition.getType().equals("Ready"))
        .forEach(condition -> condition.setStatus(ready ? "True" : "False"));
    return stamp(copy.build(), place, version);
  }

  ByteString slice(Place place) {
    V1Discovery.EndpointSlice.Builder copy = slice.toBuilder().clearEndpoints();
    for (int replica = 0; replica < REPLICAS; replica++) {
      copy.addEndpoints(
          slice.getEndpoints(0).toBuilder()
              .setAddresses(0, ip(place, replica))
              .setNodeName(nodeOf(place, replica))
              .setTargetRef(reference(place, replica)));
    }
    return stamp(copy.build(), place);
  }

  ByteString endpoints(Place place) {
    V1.Endpoints.Builder copy = endpoints.toBuilder();
    V1.EndpointSubset.Builder subset = copy.getSubsetsBuilder(0).clearAddresses();
    for (int replica = 0; replica < REPLICAS; replica++) {
      subset
          .addAddressesBuilder()
          .setIp(ip(place, replica))
          .setNodeName(nodeOf(place, replica))
          .setTargetRef(reference(place, replica));
    }
    return stamp(copy.build(), place);
  }

  private V1.ObjectReference reference(Place place, int replica) {
    return V1.ObjectReference.newBuilder()
        .setKind("Pod")
        .setNamespace(NAMESPACE)
        .setName(pod.getMetadata().getGenerateName() + (10_000 + replica))
        .setUid(new UUID(0, place.pod(replica)).toString())
        .build();
  }

  private static String nodeOf(Place place, int replica) {
    return node(place.pod(replica) % place.nodes());
  }

  private static String ip(Place place, int replica) {
    int n = place.pod(replica);
    return "10.%d.%d.%d".formatted(200 + n / 62_500, n / 250 % 250, n % 250 + 1);
  }

  private ByteString stamp(Message object, Place place) {
    return stamp(object, place, FIRST_VERSION);
  }

  private ByteString stamp(Message object, Place place, long version) {
    var field = object.getDescriptorForType().findFieldByName("metadata");
    ObjectMeta metadata =
        ((ObjectMeta) object.getField(field))
            .toBuilder().setResourceVersion(String.valueOf(version)).build();
    String text =
        object.toBuilder()
            .setField(field, metadata)
            .build()
            .toByteString()
            .toString(ISO_8859_1)
            .replace(APP, numbered("app-", place.app()))
            .replace(NAMESPACE, numbered("space-", place.namespace()));
    long part = 0;
    for (ObjectMeta original :
        List.of(
            deployment.getMetadata(),
            set.getMetadata(),
            service.getMetadata(),
            slice.getMetadata(),
            endpoints.getMetadata())) {
      text = text.replace(original.getUid(), new UUID(++part, place.app()).toString());
    }
    return ByteString.copyFrom(text, ISO_8859_1);
  }

  private static String numbered(String prefix, int n) {
    return prefix + String.valueOf(1_000_000 + n).substring(1);
  }
}
