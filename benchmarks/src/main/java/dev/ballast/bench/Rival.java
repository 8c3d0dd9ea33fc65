package dev.ballast.bench;

import dev.ballast.cluster.Programs;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The real kube-controller-manager. */
enum Rival {
  /** With its defaults. */
  STOCK,
  /** With its request limits lifted, and 50 workers. */
  TUNED;

  Subject subject() {
    var command = new ArrayList<>(List.of(Programs.find("kube-controller-manager").toString()));
    if (this == TUNED) {
      command.addAll(List.of("--kube-api-qps=5000", "--kube-api-burst=5000"));
      for (String controller :
          List.of(
              "deployment",
              "replicaset",
              "horizontal-pod-autoscaler",
              "job",
              "gc",
              "namespace",
              "endpoint",
              "service-endpoint")) {
        command.add("--concurrent-" + controller + "-syncs=50");
      }
    }
    return new Subject(name().toLowerCase(Locale.ROOT), command);
  }
}
