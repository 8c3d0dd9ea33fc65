package dev.ballast.policy.tokens.legacy;

import dev.ballast.api.Controller;
import dev.ballast.api.Flag;
import dev.ballast.api.Flags;
import dev.ballast.api.Permission;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.policy.tokens.TokenSecrets;
import dev.ballast.policy.tokens.legacy.LegacyTokens.Step;
import io.kubernetes.client.proto.V1;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Once a day, invalidates unused generated tokens, and deletes those that stayed unused. */
public final class LegacyTokenCleaner implements Reconciler<Key> {
  public static final String NAME = "legacy-serviceaccount-token-cleaner-controller";

  private static final Logger LOG = LoggerFactory.getLogger(LegacyTokenCleaner.class);
  private static final Flag<Duration> PERIOD =
      Flag.duration(
          "legacy-service-account-token-clean-up-period",
          "8760h0m0s",
          "How long a generated token is unused before it is invalidated, and again before it is"
              + " deleted.");
  private static final Key TRACKING =
      new Key("kube-system", "kube-apiserver-legacy-service-account-token-tracking");

  private final Duration period;
  private final Caches caches;
  private final Reader reader;
  private final Writer writer;
  private final InstantSource clock;

  private LegacyTokenCleaner(
      Duration period, Caches caches, Reader reader, Writer writer, InstantSource clock) {
    this.period = period;
    this.caches = caches;
    this.reader = reader;
    this.writer = writer;
    this.clock = clock;
  }

  public static Controller<Key> controller() {
    return Controller.keyed(NAME)
        .alias("legacy-service-account-token-cleaner")
        .account("legacy-service-account-token-cleaner")
        .watches(TokenSecrets.KIND)
        .watches(Kinds.SERVICE_ACCOUNT)
        .watches(Kinds.POD)
        .may(TokenSecrets.KIND, "patch", "delete")
        .mayOnly(
            new Permission("", "configmaps", List.of("get")), TRACKING.namespace(), TRACKING.name())
        .rivalWrites(TokenSecrets.KIND.type(), "", "metadata", "labels", LegacyTokens.INVALID_SINCE)
        .flags(PERIOD)
        .runs(term -> {
          term.queue().add(Key.of("sweep"));
          return new LegacyTokenCleaner(
              term.flags().get(PERIOD), term.caches(), term.reader(), term.writer(), term.clock());
        });
  }

  /** Throws {@link IllegalArgumentException} for a period that would spare no token. */
  public static void check(Flags flags) {
    if (!flags.get(PERIOD).isPositive()) {
      throw new IllegalArgumentException("--" + PERIOD.name() + " must be above zero");
    }
  }

  @Override
  public Result reconcile(Key sweep) {
    var tokens = new LegacyTokens(clock.instant(), period);
    List<V1.Secret> idle =
        caches.of(TokenSecrets.KIND).all().stream()
            .filter(secret -> next(tokens, secret) != Step.KEEP)
            .toList();
    if (!idle.isEmpty() && tokens.isTracked(trackedSince())) {
      idle.stream()
          .collect(Collectors.groupingBy(secret -> secret.getMetadata().getNamespace()))
          .forEach((namespace, secrets) -> {
            Set<String> named = namedByPods(namespace);
            secrets.stream()
                .filter(secret -> !named.contains(secret.getMetadata().getName()))
                .forEach(secret -> retire(tokens, secret));
          });
    }
    return Result.againAt(tokens.now().plus(Duration.ofDays(1)));
  }

  private Step next(LegacyTokens tokens, V1.Secret secret) {
    return caches
        .of(Kinds.SERVICE_ACCOUNT)
        .get(TokenSecrets.account(secret))
        .map(account -> tokens.next(secret, account))
        .orElse(Step.KEEP);
  }

  private String trackedSince() {
    return reader
        .get(Kinds.CONFIG_MAP, TRACKING)
        .map(map -> map.getDataOrDefault("since", ""))
        .orElse("");
  }

  // Few namespaces have such a token, so a list a day costs less than caching this of every pod.
  private Set<String> namedByPods(String namespace) {
    if (caches.of(Kinds.POD).trouble().isEmpty() && caches.of(Kinds.POD).in(namespace).isEmpty()) {
      return Set.of();
    }
    return reader.asManager().list(PodSecrets.KIND, namespace).stream()
        .flatMap(pod -> pod.names().stream())
        .collect(Collectors.toSet());
  }

  // Both writes name the version: a use of the token changes its label, and so spares it.
  private void retire(LegacyTokens tokens, V1.Secret secret) {
    Metadata metadata = TokenSecrets.KIND.metadata(secret);
    try {
      switch (next(tokens, secret)) {
        case INVALIDATE -> {
          var marked =
              Map.of(
                  "resourceVersion",
                  metadata.version(),
                  "labels",
                  Map.of(LegacyTokens.INVALID_SINCE, tokens.today()));
          writer.patch(TokenSecrets.KIND, metadata.key(), Patch.merge(Map.of("metadata", marked)));
          LOG.info(
              "Invalidated the unused token Secret {}. Removing its label {} undoes that",
              metadata.key(),
              LegacyTokens.INVALID_SINCE);
        }
        case DELETE -> {
          writer.delete(TokenSecrets.KIND.type(), metadata, Deletion.BACKGROUND.ifUnchanged());
          LOG.info(
              "Deleted the token Secret {}, which stayed unused after it was invalidated",
              metadata.key());
        }
        case KEEP -> {}
      }
    } catch (ApiException e) {
      LOG.warn(
          "The unused token Secret {} stays until the next sweep: {}",
          metadata.key(),
          e.getMessage());
    }
  }
}
