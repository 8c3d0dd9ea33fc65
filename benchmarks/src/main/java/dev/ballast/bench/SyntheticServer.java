package dev.ballast.bench;

import com.google.protobuf.ByteString;
import dev.ballast.api.object.Kinds;
import dev.ballast.cluster.LocalCluster;
import java.io.IOException;
import java.nio.file.Path;

/** A settled cluster of Deployments, ReplicaSets and pods, of any size. It refuses writes. */
final class SyntheticServer implements AutoCloseable {
  private final SyntheticApi api;
  private final Specimen specimen;
  private final int apps;
  private final int appsPerNamespace;

  SyntheticServer(LocalCluster real, Specimen specimen, int apps, int appsPerNamespace) {
    this.api = new SyntheticApi(real);
    this.specimen = specimen;
    this.apps = apps;
    this.appsPerNamespace = appsPerNamespace;
    api.list(Kinds.POD.type(), apps * Specimen.REPLICAS, n -> pod(n, Specimen.FIRST_VERSION));
    api.list(Kinds.REPLICA_SET.type(), apps, n -> specimen.replicaSet(n, n / appsPerNamespace));
    api.list(Kinds.DEPLOYMENT.type(), apps, n -> specimen.deployment(n, n / appsPerNamespace));
  }

  Path kubeconfig() {
    return api.kubeconfig();
  }

  boolean isWatched() {
    return api.isWatched(Kinds.POD.type());
  }

  int writes() {
    return api.writes();
  }

  /** Sends pod {@code n} again, with a new version. */
  void change(int n) throws IOException {
    api.send("MODIFIED", Kinds.POD.type(), version -> pod(n, version));
  }

  private ByteString pod(int n, long at) {
    return specimen.pod(n, n / Specimen.REPLICAS / appsPerNamespace, at, apps * Specimen.REPLICAS);
  }

  @Override
  public void close() {
    api.close();
  }
}
