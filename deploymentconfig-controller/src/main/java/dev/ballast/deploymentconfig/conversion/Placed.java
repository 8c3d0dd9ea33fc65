package dev.ballast.deploymentconfig.conversion;

import dev.ballast.api.object.Json;
import dev.ballast.deploymentconfig.model.Config;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** An object, with the input that holds it and the parameters that it may use. */
record Placed(Source source, Parameters parameters, Json object) {
  static final String CONFIG_LIST = "DeploymentConfigList";

  String kind() {
    return Fields.text(object.at("kind"));
  }

  String name() {
    return Fields.text(object.at("metadata", "name"));
  }

  /** Empty if it could end up in any. */
  String namespace() {
    return known(Fields.text(object.at("metadata", "namespace")));
  }

  static String known(String namespace) {
    return Parameters.occurIn(namespace) ? "" : namespace;
  }

  boolean mayBeIn(String namespace) {
    return namespace.isEmpty() || namespace().isEmpty() || namespace().equals(namespace);
  }

  /** A name as it is written, and as the defaults render it. Other files may use either. */
  Stream<String> spellings(String name) {
    return Stream.of(Parameters.asText(name), parameters.rendered(name)).distinct();
  }

  /** OpenShift 3 served the kind in the core group too. */
  boolean isConfig() {
    return kind().equals(Config.TYPE.kind()) && isOf(Config.TYPE.group());
  }

  boolean isTemplate() {
    return kind().equals("Template")
        && isOf("template.openshift.io")
        && object.at("objects").plain() instanceof List;
  }

  boolean isList() {
    return kind().endsWith("List") && object.at("items").plain() instanceof List;
  }

  /** The objects directly in a List or a Template. */
  List<Placed> members() {
    if (isTemplate()) {
      Parameters own = Parameters.of(object);
      return object.at("objects").list().stream().map(it -> new Placed(source, own, it)).toList();
    }
    return object.at("items").list().stream()
        .map(it -> new Placed(source, parameters, typed(it)))
        .toList();
  }

  /** Itself, or all the objects in it. */
  Stream<Placed> leaves() {
    return isList() || isTemplate() ? members().stream().flatMap(Placed::leaves) : Stream.of(this);
  }

  /** What a report calls it. */
  String subject() {
    if (kind().isEmpty()) {
      return source.name();
    }
    return source.name()
        + (namespace().isEmpty() ? "" : ", namespace " + namespace())
        + ": "
        + kind().toLowerCase(Locale.ROOT)
        + (name().isEmpty() ? "" : "/" + name());
  }

  /** The items of a typed list, as the server returns it, do not repeat their kind. */
  private Json typed(Json item) {
    return kind().equals(CONFIG_LIST) && item.at("spec").exists()
        ? item.with("apiVersion", Config.TYPE.apiVersion()).with("kind", Config.TYPE.kind())
        : item;
  }

  private boolean isOf(String group) {
    String apiVersion = Fields.text(object.at("apiVersion"));
    return !apiVersion.contains("/") || apiVersion.startsWith(group + "/");
  }
}
