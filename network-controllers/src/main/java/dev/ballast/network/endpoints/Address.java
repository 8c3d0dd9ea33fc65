package dev.ballast.network.endpoints;

import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1.ObjectReference;

/** A pod's address in an Endpoints object. They sort as the stock manager wants to find them. */
record Address(String ip, String uid, String pod, String node, String hostname)
    implements Comparable<Address> {
  static Address of(V1.EndpointAddress address) {
    ObjectReference pod = address.getTargetRef();
    return new Address(
        address.getIp(), pod.getUid(), pod.getName(), address.getNodeName(), address.getHostname());
  }

  V1.EndpointAddress toModel(String namespace) {
    var address = V1.EndpointAddress.newBuilder().setIp(ip).setHostname(hostname);
    return (node.isEmpty() ? address : address.setNodeName(node))
        .setTargetRef(
            ObjectReference.newBuilder()
                .setKind("Pod")
                .setNamespace(namespace)
                .setName(pod)
                .setUid(uid))
        .build();
  }

  /** By the IP as text, so {@code .10} comes before {@code .8}. */
  @Override
  public int compareTo(Address other) {
    int byIp = ip.compareTo(other.ip);
    return byIp != 0 ? byIp : uid.compareTo(other.uid);
  }
}
