package dev.ballast.api.triage;

import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Reader;
import dev.ballast.api.command.Evidence;
import dev.ballast.api.object.Form;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Selector;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * A workload of one pod and its surroundings, written in protobuf's text format with single quotes.
 */
final class Scene {
  static final Instant NOW = Instant.ofEpochSecond(100_000);
  private static final Metadata WORKLOAD =
      new Metadata(
          new Key("shop", "web"),
          "web",
          "1",
          1,
          Map.of(),
          List.of(),
          List.of(),
          Instant.EPOCH,
          null);

  private final Map<ResourceType, List<Message>> objects = new HashMap<>();
  private final Set<ResourceType> forbidden = new HashSet<>();

  Scene add(Kind<? extends Message> kind, String text) {
    try {
      Message.Builder builder = ((Form.Model<?>) kind.form()).prototype().newBuilderForType();
      TextFormat.merge(text, builder);
      objects.computeIfAbsent(kind.type(), _ -> new ArrayList<>()).add(builder.build());
      return this;
    } catch (TextFormat.ParseException e) {
      throw new IllegalArgumentException(text, e);
    }
  }

  Scene pod(String name, int age, String spec, String status) {
    return add(
        Kinds.WHOLE_POD,
        "metadata {namespace: 'shop' name: '%s' uid: '%s' creationTimestamp {seconds: %d} ownerReferences {uid: 'web' controller: true}} spec {%s} status {%s}"
            .formatted(name, name, NOW.getEpochSecond() - age, spec, status));
  }

  Scene warning(String about, String uid, String reason, String message) {
    return add(
        Kinds.EVENT,
        "involvedObject {name: '%s' uid: '%s'} reason: '%s' message: '%s' lastTimestamp {seconds: %d}"
            .formatted(about, uid, reason, message, NOW.getEpochSecond()));
  }

  Scene forbid(Kind<?> kind) {
    forbidden.add(kind.type());
    return this;
  }

  WorkloadCheck check() {
    Reader reader = mock();
    when(reader.list(any(), any())).thenAnswer(call -> list(call.getArgument(0)));
    return new Triage(new Evidence(reader), new Key("shop", ""), Selector.EVERYTHING, NOW)
        .workload(Kinds.DEPLOYMENT.type(), WORKLOAD, 1, 0);
  }

  List<String> causes() {
    return check().findings().stream().map(finding -> finding.cause().toString()).toList();
  }

  @SuppressWarnings("unchecked") // Every projection here is of its kind's model.
  private List<?> list(Kind<?> kind) {
    if (forbidden.contains(kind.type())) {
      throw new ApiException(403, "Forbidden", "no");
    }
    return objects.getOrDefault(kind.type(), List.of()).stream()
        .map(model ->
            switch (kind.form()) {
              case Form.Projection<?, ?> form ->
                  ((Function<Object, ?>) form.projection()).apply(model);
              case Form.MetadataOnly _ ->
                  Metadata.of(
                      (ObjectMeta)
                          model.getField(model.getDescriptorForType().findFieldByName("metadata")));
              default -> model;
            })
        .toList();
  }
}
