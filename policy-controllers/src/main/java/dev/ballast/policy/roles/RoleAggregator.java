package dev.ballast.policy.roles;

import dev.ballast.api.Controller;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Index;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Metadata;
import java.util.List;
import java.util.Map;

/** Gives each aggregated ClusterRole the rules of the roles that it selects. */
public final class RoleAggregator implements Reconciler<ClusterRole> {
  private static final String AGGREGATED = "aggregated";
  private static final Index<ClusterRole> BY_SORT =
      role -> role.isAggregated() ? List.of(AGGREGATED) : List.of();

  private final Cache<ClusterRole> roles;
  private final Writer writer;

  private RoleAggregator(Cache<ClusterRole> roles, Writer writer) {
    this.roles = roles;
    this.writer = writer.as(ClusterRole.FIELD_MANAGER);
  }

  /** The declaration. Writing a role that has an aggregation rule takes {@code escalate}. */
  public static Controller<?> controller() {
    return Controller.of("clusterrole-aggregation-controller", ClusterRole.KIND)
        .alias("clusterrole-aggregation")
        .queueName("ClusterRoleAggregator")
        .watches(
            ClusterRole.KIND,
            (_, caches) ->
                caches.of(ClusterRole.KIND).by(BY_SORT, AGGREGATED).stream()
                    .map(role -> role.metadata().key())
                    .toList())
        .may(ClusterRole.KIND, "patch", "escalate")
        .runs(term -> new RoleAggregator(term.caches().of(ClusterRole.KIND), term.writer()));
  }

  @Override
  public Result reconcile(ClusterRole role) {
    if (role.isAggregated()) {
      new Aggregation(roles.all()).change(role).ifPresent(rules -> apply(role.metadata(), rules));
    }
    return Result.done();
  }

  private void apply(Metadata role, List<Json> rules) {
    // Without the UID, an apply would bring a deleted role back.
    Json body =
        Json.EMPTY
            .with("metadata", Map.of("uid", role.uid(), "resourceVersion", role.version()))
            .with("rules", rules.isEmpty() ? null : rules);
    writer.patch(ClusterRole.KIND, role.key(), Patch.apply(body));
  }
}
