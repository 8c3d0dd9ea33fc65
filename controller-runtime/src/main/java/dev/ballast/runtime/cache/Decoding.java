package dev.ballast.runtime.cache;

import dev.ballast.api.object.Form;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.runtime.wire.Decoder;
import dev.ballast.runtime.wire.Format;
import dev.ballast.runtime.wire.Payload;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes an entry's values from one payload. A form that cannot read it stops no other. */
final class Decoding implements Function<Form<?>, @Nullable Object> {
  private static final Logger LOG = LoggerFactory.getLogger(Decoding.class);

  private final ResourceType type;
  private final Metadata metadata;
  private final Format format;
  private final Decoder decoder;

  /** {@code payload} was asked for in {@code format}. */
  Decoding(ResourceType type, Payload payload, Metadata metadata, Format format) {
    this.type = type;
    this.metadata = metadata;
    this.format = format;
    this.decoder = new Decoder(payload, metadata);
  }

  @Override
  public @Nullable Object apply(Form<?> form) {
    if (!Format.of(form).isContainedIn(format)) {
      return null; // The form came while this payload was on its way.
    }
    if (form instanceof Form.Model<?> model
        && decoder.payload() instanceof Payload.Protobuf protobuf) {
      return new EncodedModel(model.prototype(), protobuf.bytes());
    }
    try {
      return decoder.as(form);
    } catch (Throwable e) { // A projection is a module's code.
      LOG.warn("Cannot read {} {}, so it is ignored: {}", type, metadata.key(), e.toString());
      return Entry.UNREADABLE;
    }
  }
}
