package dev.ballast.network.servicecidr;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.command.Explanation.Line;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.support.Conditions;
import dev.ballast.support.net.Cidr;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Says whether a ServiceCIDR is ready, and which Services hold a deleted one. */
public final class ServiceCidrExplainer implements Explainer {
  private static final int SHOWN = 10;

  @Override
  public ResourceType type() {
    return ServiceCidrs.RANGES.type();
  }

  @Override
  public List<String> shortNames() {
    return List.of();
  }

  @Override
  public Explanation explain(Evidence evidence, Key key, Instant now) {
    ServiceRange range = evidence.require(ServiceCidrs.RANGES, key);
    List<Json> addresses = evidence.list(Kind.json(ServiceCidrs.ADDRESSES.type()), "");
    Set<String> held =
        range
            .heldBy(
                addresses.stream().map(Metadata::of).toList(),
                evidence.list(ServiceCidrs.RANGES, ""))
            .stream()
            .map(Metadata::name)
            .collect(Collectors.toSet());
    List<Line> holders =
        addresses.stream()
            .filter(it -> held.contains(it.at("metadata", "name").text()))
            .limit(SHOWN)
            .map(ServiceCidrExplainer::holder)
            .toList();
    List<Line> details =
        List.of(
            Line.of(
                "Ranges: "
                    + range.cidrs().stream().map(Cidr::toString).collect(Collectors.joining(", "))),
            new Line("Addresses that no other ServiceCIDR covers: " + held.size(), holders));
    String start = "Check that a manager runs service-cidr-controller.";
    if (!range.metadata().isDeleting()) {
      return range.isProtected() && range.ready().status().equals(Conditions.TRUE)
          ? new Explanation(
              "It is ready, and Services get addresses from it.", List.of(), details, Map.of())
          : new Explanation(
              "It is not yet both protected and ready.", List.of(start), details, Map.of());
    }
    if (evidence.withheld(ServiceCidrs.ADDRESSES.type())) {
      return new Explanation(
          "It is being deleted. Its addresses could not be read.",
          List.of(),
          details.subList(0, 1),
          Map.of());
    }
    return held.isEmpty()
        ? new Explanation(
            "It is being deleted, and no address holds it.",
            List.of(
                "It goes 10s after its deletion. Its finalizers are "
                    + range.metadata().finalizers()
                    + ". "
                    + start),
            details,
            Map.of())
        : new Explanation(
            "It is being deleted, and is held by Services that have addresses from it.",
            List.of(
                "Delete those Services, or create another ServiceCIDR that covers their"
                    + " addresses."),
            details,
            Map.of());
  }

  private static Line holder(Json address) {
    Json parent = address.at("spec", "parentRef");
    return Line.of(
        address.at("metadata", "name").text()
            + ": Service "
            + new Key(parent.at("namespace").text(), parent.at("name").text()));
  }

  @Override
  public boolean joinsTriage() {
    return false;
  }
}
