package dev.ballast.runtime.cache;

import dev.ballast.api.object.Form;
import dev.ballast.api.object.Metadata;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One cached object, in each of the forms that its store had when it was decoded. Forms are told
 * apart by identity: {@link SharedCaches} uses one instance for equal ones.
 */
final class Entry {
  /** Stands for a value that a module's projection could not make. */
  static final Object UNREADABLE = new Object();

  private final Metadata metadata;
  private final List<Form<?>> forms;
  private final @Nullable Object[] values;

  /** {@code value} gives null for a form that has yet to be filled in. */
  Entry(Metadata metadata, List<Form<?>> forms, Function<Form<?>, @Nullable Object> value) {
    this.metadata = metadata;
    this.forms = forms;
    this.values = new Object[forms.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = value.apply(forms.get(i));
    }
  }

  Metadata metadata() {
    return metadata;
  }

  long version() {
    return Versions.parse(metadata.version());
  }

  /** Whether the object can be shown in {@code form}. */
  boolean has(Form<?> form) {
    Object held = held(form);
    return held != null && !UNREADABLE.equals(held);
  }

  /** The object in a form that it {@linkplain #has has}. */
  Object value(Form<?> form) {
    Object held = Objects.requireNonNull(held(form));
    return held instanceof EncodedModel encoded ? encoded.model() : held;
  }

  /** Whether one of {@code wanted} has yet to be filled in. */
  boolean lacksAny(List<Form<?>> wanted) {
    for (Form<?> form : wanted) {
      if (held(form) == null) {
        return true;
      }
    }
    return false;
  }

  /** This object in exactly {@code wanted}, taking what it lacks from {@code value}. */
  Entry in(List<Form<?>> wanted, Function<Form<?>, @Nullable Object> value) {
    return new Entry(
        metadata,
        wanted,
        form -> {
          Object held = held(form);
          return held != null ? held : value.apply(form);
        });
  }

  /** The same, filling nothing in. */
  @SuppressWarnings("ReferenceEquality") // A store has one list for as long as its forms stay.
  Entry in(List<Form<?>> wanted) {
    return forms == wanted ? this : in(wanted, _ -> null);
  }

  @SuppressWarnings("ReferenceEquality")
  @Nullable Object held(Form<?> form) {
    for (int i = 0; i < values.length; i++) {
      if (forms.get(i) == form) {
        return values[i];
      }
    }
    return form instanceof Form.MetadataOnly ? metadata : null;
  }
}
