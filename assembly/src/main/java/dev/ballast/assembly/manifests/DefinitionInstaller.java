package dev.ballast.assembly.manifests;

import dev.ballast.api.Controller;
import dev.ballast.api.Result;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Discovery;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.queue.RateLimiter;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies a module's {@linkplain Definition CRDs}, once in each term, where the manifests ask for
 * that. It is a controller, so it writes only under the Lease and never in a dry run.
 */
public final class DefinitionInstaller {
  private static final Logger LOG = LoggerFactory.getLogger("Ballast");
  private static final Duration DEADLINE = Duration.ofSeconds(10);
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);
  private static final int LONGEST_PREFIX = 58;

  private final Reader reader;
  private final Writer writer;
  private final Discovery discovery;

  DefinitionInstaller(Reader reader, Writer writer, Discovery discovery) {
    this.reader = reader;
    this.writer = writer;
    this.discovery = discovery;
  }

  /** The installer of {@code definitions}, named after a controller that needs them. */
  public static Controller<Key> declare(String controller, List<Definition> definitions) {
    String prefix = controller.substring(0, Math.min(controller.length(), LONGEST_PREFIX));
    return Controller.keyed(prefix + "-crds")
        .asManager()
        .retries(() -> RateLimiter.exponential(Duration.ofSeconds(1), LONGEST_WAIT))
        .runs(term -> {
          var installer = new DefinitionInstaller(term.reader(), term.writer(), term.discovery());
          Map<Key, Definition> byName = new HashMap<>();
          definitions.forEach(definition -> byName.put(Key.of(definition.name()), definition));
          byName.keySet().forEach(term.queue()::add);
          return name -> installer.install(Objects.requireNonNull(byName.get(name)));
        });
  }

  Result install(Definition definition) {
    Kind<Metadata> kind = Kind.metadataOnly(Definition.TYPE);
    Key key = Key.of(definition.name());
    if (!isRequested(definition)) {
      return isServed(definition) ? Result.done() : Result.retry();
    }
    boolean isNew = reader.get(kind, key).isEmpty();
    // What is served without a CRD is the server's own, and stays so.
    if (!isNew || !isServed(definition)) {
      writer.patch(kind, key, Patch.apply(definition.crd()));
      LOG.info("{} the CRD {}", isNew ? "Installed" : "Applied", definition.name());
    }
    return Result.done();
  }

  private boolean isServed(Definition definition) {
    return discovery.catalog().resources().stream()
        .anyMatch(entry -> entry.type().toString().equals(definition.name()));
  }

  /** A list, because the stock manager's user may list everything and get very little. */
  private boolean isRequested(Definition definition) {
    try {
      return !reader
          .document(
              List.of("apis", Rbac.GROUP, "v1", "clusterroles"),
              Map.of("fieldSelector", "metadata.name=" + definition.role()),
              DEADLINE)
          .at("items")
          .list()
          .isEmpty();
    } catch (ApiException e) {
      if (e.code() == 403) {
        return false;
      }
      throw e;
    }
  }
}
