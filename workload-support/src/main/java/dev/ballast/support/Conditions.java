package dev.ballast.support;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.ballast.api.object.Timestamps;
import io.kubernetes.client.proto.Meta.Time;
import io.kubernetes.client.proto.V1.PodCondition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Edits the conditions of any built-in kind. They keep their order, other writers' conditions and
 * unknown fields stay, and {@code lastTransitionTime} moves only with the status.
 *
 * <pre>{@code
 * var conditions = Conditions.of(status.getConditionsList(), JobCondition.getDefaultInstance(), now);
 * conditions.set("Suspended", TRUE, "JobSuspended", "Job suspended");
 * status.toBuilder().clearConditions().addAllConditions(conditions.list());
 * }</pre>
 *
 * @param <C> the model of one condition
 */
public final class Conditions<C extends Message> {
  public static final String TRUE = "True";
  public static final String FALSE = "False";
  public static final String UNKNOWN = "Unknown";

  private static final Map<Descriptor, Fields> FIELDS = new ConcurrentHashMap<>();

  private final List<C> all;
  private final C prototype;
  private final Fields fields;
  private final Instant now;

  private record Fields(
      FieldDescriptor type,
      FieldDescriptor status,
      FieldDescriptor reason,
      FieldDescriptor message,
      FieldDescriptor transition,
      @Nullable FieldDescriptor update) {}

  private Conditions(List<C> existing, C prototype, Instant now) {
    this.all = new ArrayList<>(existing);
    this.prototype = prototype;
    this.fields = fieldsOf(prototype);
    this.now = now;
  }

  /** Starts from {@code existing}. Pass the condition model's {@code getDefaultInstance()}. */
  public static <C extends Message> Conditions<C> of(List<C> existing, C prototype, Instant now) {
    return new Conditions<>(existing, prototype, now);
  }

  /** A condition's status for a truth value. */
  public static String status(boolean holds) {
    return holds ? TRUE : FALSE;
  }

  public static <C extends Message> Optional<C> find(List<C> conditions, String type) {
    for (C condition : conditions) {
      if (typeOf(condition).equals(type)) {
        return Optional.of(condition);
      }
    }
    return Optional.empty();
  }

  // Every pod of the cluster comes through here, and reflection is slow.
  private static Object typeOf(Message condition) {
    return condition instanceof PodCondition ofPod
        ? ofPod.getType()
        : condition.getField(fieldsOf(condition).type());
  }

  public Optional<C> find(String type) {
    return find(all, type);
  }

  public static boolean isTrue(List<? extends Message> conditions, String type) {
    return find(conditions, type)
        .filter(it -> it.getField(fieldsOf(it).status()).equals(TRUE))
        .isPresent();
  }

  /** The condition's reason; empty if it is absent. */
  public String reason(String type) {
    return find(type).map(it -> (String) it.getField(fields.reason())).orElse("");
  }

  /** Sets a condition, unless it has this status and reason already: then its message stays. */
  public Conditions<C> set(String type, String status, String reason, String message) {
    return having(type, status, reason).isPresent() ? this : renew(type, status, reason, message);
  }

  /** Sets a condition whose message must stay true too. */
  public Conditions<C> describe(String type, String status, String reason, String message) {
    boolean said =
        having(type, status, reason)
            .filter(it -> it.getField(fields.message()).equals(message))
            .isPresent();
    return said ? this : renew(type, status, reason, message);
  }

  /** Sets a condition even if nothing differs, and so its update or probe time, if it has one. */
  @SuppressWarnings("unchecked") // A model's builder builds that model.
  public Conditions<C> renew(String type, String status, String reason, String message) {
    Time time = Timestamps.of(now);
    Message.Builder next = find(type).orElse(prototype).toBuilder();
    if (!next.getField(fields.status()).equals(status)) {
      next.setField(fields.transition(), time);
    }
    if (fields.update() != null) {
      next.setField(fields.update(), time);
    }
    next.setField(fields.type(), type)
        .setField(fields.status(), status)
        .setField(fields.reason(), reason)
        .setField(fields.message(), message);
    return put(type, (C) next.build());
  }

  /** Changes other fields of a condition that is there, such as its {@code observedGeneration}. */
  public Conditions<C> edit(String type, UnaryOperator<C> change) {
    return find(type).map(it -> put(type, change.apply(it))).orElse(this);
  }

  public Conditions<C> remove(String type) {
    all.removeIf(condition -> condition.getField(fields.type()).equals(type));
    return this;
  }

  /** The conditions as they are now. */
  public List<C> list() {
    return List.copyOf(all);
  }

  private Conditions<C> put(String type, C condition) {
    find(type).ifPresentOrElse(it -> all.set(all.indexOf(it), condition), () -> all.add(condition));
    return this;
  }

  private Optional<C> having(String type, String status, String reason) {
    return find(type)
        .filter(it -> it.getField(fields.status()).equals(status))
        .filter(it -> it.getField(fields.reason()).equals(reason));
  }

  private static Fields fieldsOf(Message condition) {
    return FIELDS.computeIfAbsent(
        condition.getDescriptorForType(),
        model ->
            new Fields(
                model.findFieldByName("type"),
                model.findFieldByName("status"),
                model.findFieldByName("reason"),
                model.findFieldByName("message"),
                model.findFieldByName("lastTransitionTime"),
                updateTime(model)));
  }

  // A pod's probe time, like a node's heartbeat, is the kubelet's to write.
  private static @Nullable FieldDescriptor updateTime(Descriptor model) {
    FieldDescriptor update = model.findFieldByName("lastUpdateTime");
    return update != null || model.equals(PodCondition.getDescriptor())
        ? update
        : model.findFieldByName("lastProbeTime");
  }
}
