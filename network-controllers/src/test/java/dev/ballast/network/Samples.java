package dev.ballast.network;

import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import dev.ballast.api.object.Metadata;
import dev.ballast.network.service.Backend;
import dev.ballast.network.service.ServiceView;
import io.kubernetes.client.proto.V1;

/** Services and pods, from protobuf's text format. */
public final class Samples {
  public static final String HTTP =
      "ports {name: 'web' protocol: 'TCP' targetPort {strVal: 'http'}}";

  private Samples() {}

  public static <B extends Message.Builder> B merge(B builder, String text) {
    try {
      TextFormat.merge(text, builder);
      return builder;
    } catch (TextFormat.ParseException e) {
      throw new IllegalArgumentException(e);
    }
  }

  /** An IPv4 Service named web. {@code more} is merged into the whole object. */
  public static ServiceView service(String spec, String more) {
    var service =
        merge(
            V1.Service.newBuilder(),
            "metadata {namespace: 'shop' name: 'web' uid: 'service' resourceVersion: '1'} spec"
                + " {selector {key: 'app' value: 'web'} clusterIP: '10.96.0.1' ipFamilies:"
                + " 'IPv4'}");
    merge(merge(service, "spec {" + spec + "}"), more);
    return ServiceView.of(Metadata.of(service.getMetadata()), service.build());
  }

  public static ServiceView service(String spec) {
    return service(spec, "");
  }

  /** Pod number {@code n}, on node a. A port of 0 leaves out the one named http. */
  public static Backend pod(int n, boolean ready, int port, String more) {
    var pod = V1.Pod.newBuilder();
    pod.getMetadataBuilder()
        .setNamespace("shop")
        .setName("pod-" + n)
        .setUid("uid-" + n)
        .putLabels("app", "web");
    var container = pod.getSpecBuilder().setNodeName("a").addContainersBuilder();
    if (port > 0) {
      container.addPortsBuilder().setName("http").setProtocol("TCP").setContainerPort(port);
    }
    var status = pod.getStatusBuilder().setPhase("Running");
    status.addPodIPsBuilder().setIp("10.0." + n / 250 + "." + n % 250);
    status.addConditionsBuilder().setType("Ready").setStatus(ready ? "True" : "False");
    merge(pod, more);
    return Backend.of(Metadata.of(pod.getMetadata()), pod.build());
  }

  public static Backend pod(int n) {
    return pod(n, true, 8080, "");
  }
}
