package dev.ballast.deploymentconfig.conversion;

import dev.ballast.api.object.Json;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A Template's parameters. {@code ${NAME}} is text, and {@code ${{NAME}}} is any JSON value. A
 * plain manifest declares none, but may hold the first kind for envsubst.
 *
 * @param declared their names
 * @param defaults the values of those that the user need not give
 */
public record Parameters(Set<String> declared, Map<String, String> defaults) {
  public static final Parameters NONE = new Parameters(Set.of(), Map.of());

  private static final Pattern REFERENCE = Pattern.compile("\\$\\{(?:(\\w+)|\\{(\\w+)})}");
  private static final Pattern WORD = Pattern.compile("[\\w.-]+");
  private static final Pattern NUMBER = Pattern.compile("\\d{1,9}");

  private static final Set<String> TYPED_FIELDS =
      Set.of(
          "replicas",
          "minReadySeconds",
          "revisionHistoryLimit",
          "activeDeadlineSeconds",
          "timeoutSeconds",
          "intervalSeconds",
          "updatePeriodSeconds",
          "maxSurge",
          "maxUnavailable",
          "paused",
          "test",
          "type");

  /** Parts of a pod that a conversion only copies, and so may be a parameter as a whole. */
  private static final Set<String> COPIED_FIELDS =
      Set.of("env", "volumes", "volumeMounts", "initContainers", "annotations");

  static Parameters of(Json template) {
    Set<String> declared = new HashSet<>();
    Map<String, String> defaults = new HashMap<>();
    for (Json parameter : template.at("parameters").list()) {
      String name = parameter.at("name").text();
      String value = parameter.at("value").text();
      declared.add(name);
      if (!value.isEmpty()
          || !(parameter.at("required").isTrue() || parameter.at("generate").exists())) {
        defaults.put(name, value);
      }
    }
    return new Parameters(declared, defaults);
  }

  static boolean occurIn(String text) {
    return REFERENCE.matcher(text).find();
  }

  static boolean occurIn(Json value) {
    return occurIn(Fields.text(value));
  }

  /** The parameter that is the whole of {@code value}. */
  static Optional<String> wholeOf(Json value) {
    Matcher reference = REFERENCE.matcher(Fields.text(value));
    return reference.matches() ? Optional.of(name(reference)) : Optional.empty();
  }

  /** The text in the form that also works inside a longer string. */
  static String asText(String text) {
    return wholeOf(Json.of(text)).map(name -> "${" + name + "}").orElse(text);
  }

  /** A parameter in the form that gives a number. Only old OpenShift took a string for one. */
  Json asNumber(Json value) {
    return wholeOf(value)
        .filter(declared::contains)
        .map(it -> Json.of("${{" + it + "}}"))
        .orElse(value);
  }

  /** The text with the defaults filled in. */
  String rendered(String text) {
    return REFERENCE
        .matcher(text)
        .replaceAll(it -> Matcher.quoteReplacement(defaults.getOrDefault(name(it), it.group())));
  }

  /** The text with a word for each parameter, so that it can be checked as a name or a label. */
  String word(String text) {
    return REFERENCE
        .matcher(text)
        .replaceAll(it -> {
          String value = defaults.getOrDefault(name(it), "");
          return WORD.matcher(value).matches() ? value : name(it);
        });
  }

  /** An object that {@code object} could render to, for checks. It is never written out. */
  Json example(Json object) {
    return example("", object);
  }

  private Json example(String field, Json value) {
    if (!(value.plain() instanceof String text)) {
      return Fields.mapped(
          COPIED_FIELDS.contains(field) && value.plain() instanceof List
              ? Json.of(value.list().stream().filter(it -> !occurIn(it)).toList())
              : value,
          this::example);
    }
    if (COPIED_FIELDS.contains(field) && text.startsWith("${{")) {
      return Json.of(null);
    }
    return TYPED_FIELDS.contains(field) ? typed(rendered(text)) : Json.of(word(text));
  }

  private static Json typed(String text) {
    if (text.isEmpty() || occurIn(text)) {
      return Json.of(null);
    }
    return NUMBER.matcher(text).matches()
        ? Json.of(Long.valueOf(text))
        : text.equals("true") || text.equals("false") ? Json.parse(text) : Json.of(text);
  }

  private static String name(MatchResult reference) {
    return reference.group(reference.group(1) == null ? 2 : 1);
  }
}
