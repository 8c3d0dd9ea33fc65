package dev.ballast.api.object;

import com.google.protobuf.Message;
import java.util.function.Function;

/**
 * How a {@link Kind}'s objects are held. The runtime reads this; modules use {@link Kind}'s
 * methods.
 *
 * @param <T> the Java type of an object
 */
public sealed interface Form<T> {
  /**
   * One of the official client's protobuf models.
   *
   * @param prototype the model's default instance
   * @param <M> the model
   */
  record Model<M extends Message>(M prototype) implements Form<M> {}

  /** A JSON document. */
  record Document() implements Form<Json> {}

  /**
   * A JSON document, read through records.
   *
   * @param spec the spec's record
   * @param status the status's record
   * @param <S> the spec
   * @param <U> the status
   */
  record Records<S extends Record, U extends Record>(Class<S> spec, Class<U> status)
      implements Form<Custom<S, U>> {}

  /** Metadata alone. */
  record MetadataOnly() implements Form<Metadata> {}

  /** The lean record of a pod. */
  record LeanPod() implements Form<Pod> {}

  /**
   * A part of another form.
   *
   * @param source the form that is read
   * @param projection picks what is kept
   * @param <S> the source's type
   * @param <P> the part's type
   */
  record Projection<S, P extends Described>(Form<S> source, Function<S, P> projection)
      implements Form<P> {
    /** Projects an object whose metadata has been read already. */
    public P project(Metadata metadata, S object) {
      return projection instanceof MetadataProjection<S, P> sharing
          ? sharing.projection().apply(metadata, object)
          : projection.apply(object);
    }
  }
}
