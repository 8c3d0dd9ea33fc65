package dev.ballast.api.object;

import java.util.function.BiFunction;
import java.util.function.Function;

/** A projection that takes the object's metadata from its caller, if the caller has it. */
record MetadataProjection<S, P>(Kind<S> source, BiFunction<Metadata, S, P> projection)
    implements Function<S, P> {
  @Override
  public P apply(S object) {
    return projection.apply(source.metadata(object), object);
  }
}
