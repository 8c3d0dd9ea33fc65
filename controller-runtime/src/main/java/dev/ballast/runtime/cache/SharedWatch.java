package dev.ballast.runtime.cache;

import dev.ballast.api.object.Form;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Selector;
import dev.ballast.runtime.wire.Format;
import java.util.ArrayList;
import java.util.List;

/**
 * The objects of one resource that match one selector, in every form that somebody holds. It has a
 * reflector for the cluster, or one for each watched namespace. {@link SharedCaches} locks it.
 */
final class SharedWatch {
  private final ResourceType type;
  private final Selector selector;
  private final List<Reflector> reflectors;

  /** An element for each hold. Equal forms are one instance. */
  private final List<Form<?>> held = new ArrayList<>();

  SharedWatch(Kind<?> kind, List<Reflector> reflectors) {
    this.type = kind.type();
    this.selector = kind.selector();
    this.reflectors = reflectors;
  }

  List<Reflector> reflectors() {
    return reflectors;
  }

  /** Metadata rides on any version and encoding. Other forms can join mere metadata. */
  boolean canServe(Kind<?> kind) {
    Format wanted = Format.of(kind.form());
    return selector.equals(kind.selector())
        && (wanted == Format.METADATA
            || (type.equals(kind.type()) && Format.ofAll(held).isContainedIn(wanted)));
  }

  /** Returns the instance of {@code form} by which entries know it. */
  Form<?> add(Form<?> form) {
    int known = held.indexOf(form);
    held.add(known < 0 ? form : held.get(known));
    if (known < 0) {
      publish();
    }
    return held.getLast();
  }

  void remove(Form<?> form) {
    held.remove(form);
    if (held.isEmpty()) {
      reflectors.forEach(Reflector::close);
    } else if (!held.contains(form)) {
      publish();
    }
  }

  boolean isUnused() {
    return held.isEmpty();
  }

  private void publish() {
    List<Form<?>> forms =
        held.stream().filter(form -> !(form instanceof Form.MetadataOnly)).distinct().toList();
    reflectors.stream()
        .filter(reflector -> !reflector.store().forms().equals(forms))
        .forEach(reflector -> reflector.hold(forms));
  }
}
