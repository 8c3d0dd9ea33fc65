package dev.ballast.bench;

import com.google.protobuf.ByteString;
import dev.ballast.api.object.Kinds;
import dev.ballast.bench.Specimen.Place;
import dev.ballast.cluster.LocalCluster;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1Coordination;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A settled cluster of any size: Deployments behind Services, on nodes of 30 pods. */
final class SyntheticServer implements AutoCloseable {
  private static final int PODS_A_NODE = 30;

  private final SyntheticApi api;
  private final Specimen specimen;
  private final int nodes;
  private final int appsPerNamespace;

  SyntheticServer(LocalCluster real, Specimen specimen, int apps, int appsPerNamespace) {
    this.api = new SyntheticApi(real);
    this.specimen = specimen;
    this.nodes = Math.ceilDiv(apps * Specimen.REPLICAS, PODS_A_NODE);
    this.appsPerNamespace = appsPerNamespace;
    api.list(
        Kinds.POD.type(),
        apps * Specimen.REPLICAS,
        n ->
            specimen.pod(
                place(n / Specimen.REPLICAS), n % Specimen.REPLICAS, true, Specimen.FIRST_VERSION));
    api.list(Kinds.REPLICA_SET.type(), apps, n -> specimen.replicaSet(place(n)));
    api.list(Kinds.DEPLOYMENT.type(), apps, n -> specimen.deployment(place(n)));
    api.list(Kinds.SERVICE.type(), apps, n -> specimen.service(place(n)));
    api.list(Kinds.ENDPOINT_SLICE.type(), apps, n -> specimen.slice(place(n)));
    api.list(Services.ENDPOINTS.type(), apps, n -> specimen.endpoints(place(n)));
    api.list(Kinds.NODE.type(), nodes, this::node);
    api.list(Kinds.LEASE.type(), nodes, SyntheticServer::lease);
    List.of(
            Kinds.DEPLOYMENT,
            Kinds.REPLICA_SET,
            Kinds.ENDPOINT_SLICE,
            Services.ENDPOINTS,
            Kinds.EVENT)
        .forEach(api::accept);
  }

  Path kubeconfig() {
    return api.kubeconfig();
  }

  boolean isWatched() {
    return api.isWatched(Kinds.POD.type());
  }

  /** Events aside: each manager announces every node once. */
  int writes() {
    return api.writes() - api.writes(Kinds.EVENT.type());
  }

  /** Changes the readiness of an app's first pod. */
  void setReady(int app, boolean ready) throws IOException {
    api.send("MODIFIED", Kinds.POD.type(), version -> specimen.pod(place(app), 0, ready, version));
  }

  private Place place(int app) {
    return new Place(app, app / appsPerNamespace, nodes);
  }

  private ByteString node(int n) {
    String name = Specimen.node(n);
    var node =
        V1.Node.newBuilder()
            .setMetadata(
                SyntheticApi.metadata(name, Specimen.FIRST_VERSION)
                    .putLabels("kubernetes.io/hostname", name)
                    .putAnnotations("node.alpha.kubernetes.io/ttl", String.valueOf(ttlSeconds())));
    node.getStatusBuilder()
        .addConditionsBuilder()
        .setType("Ready")
        .setStatus("True")
        .setLastHeartbeatTime(SyntheticApi.LONG_AGO);
    for (int image = 0; image < 50; image++) {
      node.getStatusBuilder()
          .addImagesBuilder()
          .addNames("app-%d@sha256:%064x".formatted(image, image))
          .setSizeBytes(1 << 27);
    }
    return node.build().toByteString();
  }

  /** What the TTL controller gives the nodes of a cluster that has grown to this size. */
  private int ttlSeconds() {
    return nodes <= 100 ? 0 : nodes <= 500 ? 15 : nodes <= 1_000 ? 30 : nodes <= 2_000 ? 60 : 300;
  }

  private static ByteString lease(int n) {
    var lease =
        V1Coordination.Lease.newBuilder()
            .setMetadata(
                SyntheticApi.metadata("lease-" + n, Specimen.FIRST_VERSION)
                    .setName(Specimen.node(n))
                    .setNamespace("kube-node-lease"));
    lease
        .getSpecBuilder()
        .setHolderIdentity(Specimen.node(n))
        .getRenewTimeBuilder()
        .setSeconds(SyntheticApi.LONG_AGO.getSeconds());
    return lease.build().toByteString();
  }

  @Override
  public void close() {
    api.close();
  }
}
