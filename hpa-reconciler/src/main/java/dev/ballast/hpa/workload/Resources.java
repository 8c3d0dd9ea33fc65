package dev.ballast.hpa.workload;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Catalog;
import dev.ballast.api.client.Discovery;
import dev.ballast.api.object.ResourceType;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javax.inject.Inject;

/** Looks up what an autoscaler refers to. What the server does not offer is a 404. */
public final class Resources {
  private final Discovery discovery;

  @Inject
  Resources(Discovery discovery) {
    this.discovery = discovery;
  }

  public ResourceType of(String apiVersion, String kind) {
    return find(
        catalog ->
            catalog.resources().stream()
                .map(it -> it.type().kind())
                .filter(it -> TargetRef.spells(kind, it))
                .distinct()
                .flatMap(it -> catalog.find(apiVersion, it).stream())
                .map(Catalog.Entry::type)
                .findFirst(),
        "kind " + kind + " in '" + apiVersion + "'");
  }

  /** The one of {@code versions} that the server prefers, unless it is dead and another is not. */
  public String version(String group, List<String> versions) {
    return find(
        catalog ->
            catalog.apiVersions().stream()
                .filter(
                    it -> versions.stream().anyMatch(version -> it.equals(group + "/" + version)))
                .min(Comparator.comparing(catalog.failed()::contains))
                .map(it -> it.substring(group.length() + 1)),
        "such API: is its adapter installed?");
  }

  private <T> T find(Function<Catalog, Optional<T>> lookup, String what) {
    return lookup
        .apply(discovery.catalog())
        .or(() -> lookup.apply(discovery.refresh()))
        .orElseThrow(() -> new ApiException(404, "NotFound", "the server has no " + what));
  }
}
