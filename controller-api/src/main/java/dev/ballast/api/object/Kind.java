package dev.ballast.api.object;

import com.google.protobuf.Message;
import dev.ballast.api.object.Selector.Requirement;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A resource, the objects of it that matter, and the form to hold them in. {@link Kinds} has the
 * common ones.
 *
 * @param type the resource
 * @param form how its objects are held
 * @param selector which of them are listed and watched
 * @param <T> the Java type of an object
 */
public record Kind<T>(ResourceType type, Form<T> form, Selector selector) {
  /** Marks a requirement of the selector as one on a field. No label begins so. */
  private static final String FIELD = ".";

  /** A built-in kind, as its protobuf model: pass the model's {@code getDefaultInstance()}. */
  public static <M extends Message> Kind<M> model(ResourceType type, M prototype) {
    return new Kind<>(type, new Form.Model<>(prototype), Selector.EVERYTHING);
  }

  /** Any kind, as JSON. */
  public static Kind<Json> json(ResourceType type) {
    return new Kind<>(type, new Form.Document(), Selector.EVERYTHING);
  }

  /** A custom resource, as records for its spec and status. */
  public static <S extends Record, U extends Record> Kind<Custom<S, U>> records(
      ResourceType type, Class<S> spec, Class<U> status) {
    return new Kind<>(type, new Form.Records<>(spec, status), Selector.EVERYTHING);
  }

  /** Any kind, as metadata alone. */
  public static Kind<Metadata> metadataOnly(ResourceType type) {
    return new Kind<>(type, new Form.MetadataOnly(), Selector.EVERYTHING);
  }

  /** Only the objects that match {@code selector}; the server filters them. */
  public Kind<T> labelled(Selector selector) {
    return selecting(selector.requirements().stream(), requirements(true));
  }

  /**
   * Only the objects whose {@code field}, such as {@code type} or {@code metadata.name}, has this
   * value. The server filters them, and knows only a few fields of each kind. Values may hold
   * letters, digits and {@code _./-}.
   */
  public Kind<T> where(String field, String value) {
    var requirement = new Requirement(FIELD + field, Selector.Operator.IN, Set.of(value));
    return selecting(selector.requirements().stream(), Stream.of(requirement));
  }

  /** The part of its selector that tests labels. */
  public Selector labelSelector() {
    return new Selector(requirements(false).toList());
  }

  /** The values that {@link #where} asked for, by field. */
  public Map<String, String> fieldSelector() {
    return requirements(true)
        .collect(
            Collectors.toUnmodifiableMap(
                field -> field.key().substring(FIELD.length()),
                field -> field.values().iterator().next()));
  }

  private Stream<Requirement> requirements(boolean ofFields) {
    return selector.requirements().stream().filter(it -> it.key().startsWith(FIELD) == ofFields);
  }

  private Kind<T> selecting(Stream<Requirement> some, Stream<Requirement> others) {
    return new Kind<>(type, form, new Selector(Stream.concat(some, others).distinct().toList()));
  }

  /**
   * Keeps only a part of each object. Hold the result in a constant, since it is known by its
   * identity. All projections of a resource share one watch. The function may run on several
   * threads at once.
   */
  public <P extends Described> Kind<P> projected(Function<T, P> projection) {
    return new Kind<>(type, new Form.Projection<>(form, projection), selector);
  }

  /**
   * Like {@link #projected}, but also hands over the one {@link Metadata} that all forms of the
   * object share, which is most of a small projection's size.
   */
  public <P extends Described> Kind<P> projectedWith(BiFunction<Metadata, T, P> projection) {
    return projected(new MetadataProjection<>(this, projection));
  }

  /** The metadata of one of this kind's objects. */
  public Metadata metadata(T object) {
    return switch (object) {
      case Described described -> described.metadata();
      case Json json -> Metadata.of(json);
      case Message model ->
          Metadata.of(
              (ObjectMeta)
                  model.getField(model.getDescriptorForType().findFieldByName("metadata")));
      default -> throw new IllegalArgumentException(object.getClass() + " is no form of " + type);
    };
  }
}
