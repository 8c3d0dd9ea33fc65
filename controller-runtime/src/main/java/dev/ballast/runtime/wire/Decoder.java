package dev.ballast.runtime.wire;

import dev.ballast.api.object.Custom;
import dev.ballast.api.object.Described;
import dev.ballast.api.object.Form;
import dev.ballast.api.object.Metadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Reads one payload into any number of forms, and parses it once for all projections of it. */
public final class Decoder {
  private record Source(Form<?> form, Object value) {}

  private final Payload payload;
  private final Metadata metadata;
  private final List<Source> sources = new ArrayList<>();

  public Decoder(Payload payload, Metadata metadata) {
    this.payload = payload;
    this.metadata = metadata;
  }

  public Payload payload() {
    return payload;
  }

  /** The object in {@code form}, whose {@link Format} it must have been asked for in. */
  @SuppressWarnings("unchecked") // Each case yields its own form's T.
  public <T> T as(Form<T> form) {
    for (Source source : sources) {
      if (source.form().equals(form)) {
        return (T) source.value();
      }
    }
    Object value =
        switch (form) {
          case Form.Model<?> model -> Codec.parse(model.prototype(), Codec.bytes(payload));
          case Form.LeanPod _ -> PodDecoder.decode(Codec.bytes(payload), metadata);
          case Form.Document _ -> Codec.json(payload);
          case Form.Records<?, ?> records -> new Custom<>(Codec.json(payload), records);
          case Form.MetadataOnly _ -> metadata;
          case Form.Projection<?, ?> projection -> project(projection);
        };
    if (!(form instanceof Form.Projection)) {
      sources.add(new Source(form, value));
    }
    return (T) value;
  }

  private <S, P extends Described> P project(Form.Projection<S, P> form) {
    return Objects.requireNonNull(form.project(metadata, as(form.source())), "its projection");
  }
}
