package dev.ballast.network.endpointslice;

import dev.ballast.api.Events;
import dev.ballast.api.Memory;
import dev.ballast.api.Term;
import dev.ballast.api.client.ApiException;
import dev.ballast.network.service.Backend;
import dev.ballast.network.service.ServiceView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.inject.Inject;

/** What the EndpointSlice controller tells a Service's owner. */
final class SliceEvents {
  private static final String FAILED = "FailedToUpdateEndpointSlices";
  private static final String DISABLED = "TopologyAwareHintsDisabled";

  private final Events events;

  /** For each family that asks for hints, whether it has them. */
  private final Memory<Map<String, Boolean>> hinted;

  @Inject
  SliceEvents(Term term) {
    events = term.events();
    hinted = term.memory(ServiceView.KIND, () -> HashMap.newHashMap(0));
  }

  void refused(ServiceView service, ApiException refusal) {
    warn(service, FAILED, "Cannot write its EndpointSlices: " + refusal.getMessage());
  }

  void homeless(ServiceView service, List<Backend> pods) {
    Backend first = pods.getFirst();
    String others = pods.size() == 1 ? "" : ", and so are " + (pods.size() - 1) + " more";
    warn(
        service,
        FAILED,
        "Pod %s is left out because its node %s does not exist%s"
            .formatted(first.metadata().name(), first.node(), others));
  }

  void abandoned(ServiceView service) {
    warn(
        service,
        "StaleEndpointSlices",
        "It has no selector any more, but its EndpointSlices still send traffic to the pods that it"
            + " had. Delete them and its Endpoints, or restore the selector");
  }

  /** Reports a family that gains hints, or that turns out to have none for {@code obstacle}. */
  void balanced(ServiceView service, String family, String obstacle) {
    boolean has = obstacle.isEmpty();
    if (Objects.equals(hinted.of(service.metadata()).put(family, has), has)) {
      return;
    }
    if (has) {
      events.normal(
          ServiceView.KIND,
          service,
          "TopologyAwareHintsEnabled",
          "Its " + family + " endpoints have topology hints");
    } else {
      warn(service, DISABLED, "Its " + family + " endpoints have no topology hints: " + obstacle);
    }
  }

  void unbalanced(ServiceView service) {
    Map<String, Boolean> families = hinted.of(service.metadata());
    if (families.containsValue(true)) {
      warn(service, DISABLED, "Its topology mode is no longer Auto, so those hints are removed");
    }
    families.clear();
  }

  private void warn(ServiceView service, String reason, String message) {
    events.warning(ServiceView.KIND, service, reason, message);
  }
}
