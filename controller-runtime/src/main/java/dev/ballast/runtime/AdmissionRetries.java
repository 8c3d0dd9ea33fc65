package dev.ballast.runtime;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.runtime.cache.CacheHold;
import dev.ballast.runtime.cache.SharedCaches;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Wakes what admission has refused as soon as the rule changes. A kind of rule is watched only from
 * its first refusal on, so a healthy cluster pays for none of them.
 */
final class AdmissionRetries implements AutoCloseable {
  /** A kind of rule, and the words by which the server's refusal shows it. */
  record Rule(String words, ResourceType type) {}

  static final List<Rule> RULES =
      List.of(
          new Rule("quota", new ResourceType("", "v1", "ResourceQuota", "resourcequotas", true)),
          new Rule(
              "webhook",
              admission("MutatingWebhookConfiguration", "mutatingwebhookconfigurations")),
          new Rule(
              "webhook",
              admission("ValidatingWebhookConfiguration", "validatingwebhookconfigurations")));

  private final Map<Rule, CacheHold<Metadata>> watched = new HashMap<>();
  private final SharedCaches caches;
  private final boolean wholeCluster;
  private final Consumer<String> retry;

  /** {@code retry} is given the rule's namespace, which is empty if it applies to all. */
  AdmissionRetries(SharedCaches caches, boolean wholeCluster, Consumer<String> retry) {
    this.caches = caches;
    this.wholeCluster = wholeCluster;
    this.retry = retry;
  }

  private static ResourceType admission(String kind, String plural) {
    return new ResourceType("admissionregistration.k8s.io", "v1", kind, plural, false);
  }

  synchronized void refused(ApiException refusal) {
    for (Rule rule : RULES) {
      if (refusal.getMessage().contains(rule.words())
          && (wholeCluster || rule.type().namespaced())) {
        watched.computeIfAbsent(rule, _ -> watch(rule.type()));
      }
    }
  }

  private CacheHold<Metadata> watch(ResourceType type) {
    CacheHold<Metadata> hold = caches.hold(Kind.metadataOnly(type));
    hold.follow((before, after) ->
        retry.accept(Objects.requireNonNull(after != null ? after : before).namespace()));
    return hold;
  }

  @Override
  public synchronized void close() {
    watched.values().forEach(CacheHold::close);
    watched.clear();
  }
}
