package dev.ballast.runtime.wire;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Scale;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads from the server, past every cache. */
public final class FreshReader implements Reader {
  private final Transport transport;
  private final Transport manager;

  public FreshReader(Transport transport) {
    this(transport, transport);
  }

  public FreshReader(Transport transport, Transport manager) {
    this.transport = transport;
    this.manager = manager;
  }

  @Override
  public Reader asManager() {
    return new FreshReader(manager);
  }

  @Override
  public <T> Optional<T> get(Kind<T> kind, Key key) {
    var request =
        Request.toObject("GET", kind.type(), key, "").accept(Format.of(kind.form()).acceptOne());
    try {
      return Optional.of(Codec.decode(kind.form(), transport.send(request)));
    } catch (ApiException e) {
      if (e.isNotFound() && e.reason().equals(Refusals.NOT_FOUND)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  @Override
  public <T> List<T> list(Kind<T> kind, String namespace) {
    List<T> objects = new ArrayList<>();
    var scope = Scope.of(kind, namespace);
    new Listing(transport, scope, Format.of(kind.form()), _ -> {})
        .read(item -> objects.add(Codec.decode(kind.form(), item)));
    return List.copyOf(objects);
  }

  @Override
  public Scale scale(ResourceType type, Key key) {
    return scaleIn(transport.send(Request.toObject("GET", type, key, "scale")));
  }

  /** Reads the reply to a request for {@code /scale}. */
  public static Scale scaleIn(Payload reply) {
    Json scale = Codec.json(reply);
    return new Scale(
        Metadata.of(scale),
        scale.at("spec", "replicas").integer(0),
        scale.at("status", "replicas").integer(0),
        selectorIn(scale.at("status")));
  }

  // OpenShift answers with the older Scale, whose selector is a map beside its text.
  private static String selectorIn(Json status) {
    return status.at(status.at("targetSelector").exists() ? "targetSelector" : "selector").text();
  }

  @Override
  public Json document(List<String> path, Map<String, String> query, Duration deadline) {
    var request = new Request("GET", path).deadline(deadline);
    query.forEach(request::query);
    return Codec.json(transport.send(request));
  }
}
