package dev.ballast.network.explain;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Selector;
import dev.ballast.api.triage.Finding;
import dev.ballast.api.triage.Triage;
import dev.ballast.network.service.Backend;
import dev.ballast.network.service.EndpointsKind;
import dev.ballast.network.service.ServiceView;
import dev.ballast.network.slices.Slice;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Explains a Service. Asked about its Endpoints or one of its slices, it gives the same answer. */
public final class ServiceExplainer implements Explainer {
  private static final Kind<Slice> SLICES = Kinds.ENDPOINT_SLICE.projectedWith(Slice::new);

  private final ResourceType type;
  private final List<String> shortNames;

  private ServiceExplainer(ResourceType type, String... shortNames) {
    this.type = type;
    this.shortNames = List.of(shortNames);
  }

  public static List<Explainer> all() {
    return List.of(
        new ServiceExplainer(ServiceView.KIND.type(), "svc"),
        new ServiceExplainer(EndpointsKind.TYPE, "ep"),
        new ServiceExplainer(SLICES.type()));
  }

  @Override
  public ResourceType type() {
    return type;
  }

  @Override
  public List<String> shortNames() {
    return shortNames;
  }

  @Override
  public Explanation explain(Evidence evidence, Key key, Instant now) {
    if (type.equals(ServiceView.KIND.type())) {
      return explain(evidence, evidence.require(ServiceView.KIND, key));
    }
    Metadata asked = evidence.require(Kind.metadataOnly(type), key);
    String name =
        type.equals(SLICES.type())
            ? asked.labels().getOrDefault(Slice.SERVICE_NAME, "")
            : key.name();
    return Optional.of(name)
        .filter(it -> !it.isEmpty())
        .flatMap(it -> evidence.get(ServiceView.KIND, new Key(key.namespace(), it)))
        .map(service -> explain(evidence, service))
        .orElseGet(() ->
            new Explanation(
                "It belongs to no Service, so no traffic follows it.",
                List.of(
                    name.isEmpty()
                        ? "Give it the label " + Slice.SERVICE_NAME + "."
                        : "Create the Service " + name + ", or delete this object."),
                List.of(),
                Map.of()));
  }

  @Override
  public List<Finding> triage(Triage triage) {
    if (!joinsTriage()) {
      return Explainer.super.triage(triage);
    }
    return triage.each(
        ServiceView.KIND,
        service ->
            Optional.of(service)
                .filter(ServiceView::followsPods)
                .flatMap(it -> diagnose(triage.evidence(), it))
                .map(diagnosis -> new ServiceFindings(triage).of(service, diagnosis))
                .orElse(List.of()));
  }

  @Override
  public boolean joinsTriage() {
    return type.equals(ServiceView.KIND.type());
  }

  private static Explanation explain(Evidence evidence, ServiceView service) {
    return diagnose(evidence, service)
        .map(ServiceDiagnosis::explanation)
        .orElse(
            new Explanation(
                "Its pods and EndpointSlices could not both be read.",
                List.of(),
                List.of(),
                Map.of()));
  }

  private static Optional<ServiceDiagnosis> diagnose(Evidence evidence, ServiceView service) {
    Key key = service.metadata().key();
    List<Slice> slices =
        evidence.list(
            SLICES.labelled(Selector.of(Map.of(Slice.SERVICE_NAME, key.name()))), key.namespace());
    List<Backend> pods =
        service.followsPods()
            ? evidence.list(Backend.KIND.labelled(service.selector()), key.namespace())
            : List.of();
    if (evidence.withheld(SLICES.type()) || evidence.withheld(Backend.KIND.type())) {
      return Optional.empty();
    }
    return Optional.of(new ServiceDiagnosis(service, pods, slices));
  }
}
