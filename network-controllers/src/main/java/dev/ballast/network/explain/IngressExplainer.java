package dev.ballast.network.explain;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.ResourceType;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1Networking.Ingress;
import io.kubernetes.client.proto.V1Networking.IngressBackend;
import io.kubernetes.client.proto.V1Networking.IngressServiceBackend;
import io.kubernetes.client.proto.V1Networking.ServiceBackendPort;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks that an Ingress's backends exist. Whether they are ready is their Services' to say. */
public final class IngressExplainer implements Explainer {
  private static final Kind<Ingress> KIND =
      Kind.model(
          new ResourceType("networking.k8s.io", "v1", "Ingress", "ingresses", true),
          Ingress.getDefaultInstance());

  @Override
  public ResourceType type() {
    return KIND.type();
  }

  @Override
  public List<String> shortNames() {
    return List.of("ing");
  }

  @Override
  public Explanation explain(Evidence evidence, Key key, Instant now) {
    var spec = evidence.require(KIND, key).getSpec();
    List<V1.Service> services = evidence.list(Kinds.SERVICE, key.namespace());
    if (evidence.withheld(Kinds.SERVICE.type())) {
      return new Explanation("Its Services could not be read", List.of(), List.of(), Map.of());
    }
    List<String> faults =
        Stream.concat(
                Stream.of(spec.getDefaultBackend()),
                spec.getRulesList().stream()
                    .flatMap(rule -> rule.getIngressRuleValue().getHttp().getPathsList().stream())
                    .map(path -> path.getBackend()))
            .filter(IngressBackend::hasService)
            .flatMap(backend -> fault(backend.getService(), services).stream())
            .distinct()
            .toList();
    return faults.isEmpty()
        ? new Explanation("Each of its backends exists", List.of(), List.of(), Map.of())
        : new Explanation(
            "It sends traffic to " + String.join(", and to ", faults),
            List.of("kubectl get services -n " + key.namespace()),
            List.of(),
            Map.of());
  }

  private static Optional<String> fault(IngressServiceBackend backend, List<V1.Service> services) {
    ServiceBackendPort port = backend.getPort();
    Optional<V1.ServiceSpec> service =
        services.stream()
            .filter(it -> it.getMetadata().getName().equals(backend.getName()))
            .findFirst()
            .map(V1.Service::getSpec);
    // AWS's controller keeps such a backend in an annotation.
    if (port.getName().equals("use-annotation")) {
      return Optional.empty();
    }
    if (service.isEmpty()) {
      return Optional.of("the Service " + backend.getName() + ", which does not exist");
    }
    boolean named = !port.getName().isEmpty();
    boolean served =
        service.get().getType().equals("ExternalName")
            || service.get().getPortsList().stream()
                .anyMatch(it ->
                    named ? it.getName().equals(port.getName()) : it.getPort() == port.getNumber());
    return served
        ? Optional.empty()
        : Optional.of(
            "port "
                + (named ? port.getName() : String.valueOf(port.getNumber()))
                + ", which the Service "
                + backend.getName()
                + " lacks");
  }
}
