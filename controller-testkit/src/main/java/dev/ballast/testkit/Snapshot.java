package dev.ballast.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where a run settled, without what differs between any two runs.
 *
 * @param objects by kind and name, which generated names share. Each object is its sorted lines of
 *     {@code path = value}
 */
record Snapshot(Map<String, List<String>> objects) {
  private static final Set<String> BOOKKEEPING =
      Set.of("managedFields", "resourceVersion", "generation", "creationTimestamp");
  private static final Set<String> SCHEDULED = Set.of("Pod", "Endpoints", "EndpointSlice");
  private static final int RANDOM_SUFFIX = 5;
  private static final int LONGEST_NAME = 63;

  /** Times, UIDs of objects that are gone, token volumes, and pods' and Services' addresses. */
  private static final Pattern INCIDENTAL =
      Pattern.compile(
          String.join(
              "|",
              "\\d{4}-\\d\\d-\\d\\dT[\\d:.]+(Z|[+-]\\d\\d:\\d\\d)",
              "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}",
              "(?<=kube-api-access-)\\w{5}",
              "\\b10\\.(244|96)\\.\\d+\\.\\d+",
              "fd00:244::[\\p{XDigit}:]+"));

  static Snapshot of(Map<ResourceType, List<Json>> found, String runName, List<Pattern> ignored) {
    UnaryOperator<String> mask = masking(found, runName, ignored);
    Map<String, List<String>> objects = new TreeMap<>();
    found.forEach((type, ofType) -> {
      for (Json object : ofType) {
        String title = mask.apply(type.kind() + " " + Metadata.of(object).name());
        String text =
            lines("", withoutSecrets(type, object), object.at("metadata", "generation"))
                .filter(line -> !(SCHEDULED.contains(type.kind()) && line.contains(".nodeName = ")))
                .map(mask)
                .filter(line -> !line.equals("*"))
                .sorted()
                .collect(Collectors.joining("\n"));
        objects.computeIfAbsent(title, _ -> new ArrayList<>()).add(text);
      }
    });
    objects.values().forEach(Collections::sort);
    return new Snapshot(objects);
  }

  /** A failure is printed, so of a Secret's data it shows only digests. */
  private static Json withoutSecrets(ResourceType type, Json object) {
    if (!type.equals(Kinds.SECRET.type())) {
      return object;
    }
    Map<String, String> digests = new HashMap<>(object.at("data").texts());
    digests.replaceAll((_, value) ->
        "digest " + UUID.nameUUIDFromBytes(value.getBytes(UTF_8)).toString().substring(0, 8));
    return object
        .with("data", digests)
        .with(
            List.of("metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"),
            null);
  }

  private static UnaryOperator<String> masking(
      Map<ResourceType, List<Json>> found, String runName, List<Pattern> ignored) {
    Map<String, String> uids = new HashMap<>();
    // Longest first, because a generated name may begin with another.
    Map<String, String> names =
        new TreeMap<>(Comparator.comparingInt(String::length).reversed().thenComparing(it -> it));
    found.forEach((type, objects) -> {
      for (Json object : objects) {
        Metadata metadata = Metadata.of(object);
        String name = metadata.name();
        String prefix = object.at("metadata", "generateName").text();
        uids.put(metadata.uid(), "(the UID of " + type.kind() + " " + name + ")");
        // A StatefulSet's pods have a prefix too, but no random suffix.
        if (!prefix.isEmpty()
            && name.length() == Math.min(prefix.length() + RANDOM_SUFFIX, LONGEST_NAME)) {
          names.put(name, name.substring(0, name.length() - RANDOM_SUFFIX) + "*");
        }
      }
    });
    return line -> {
      String text = replace(replace(line, uids), names).replace(runName, "NAMESPACE");
      text = INCIDENTAL.matcher(text).replaceAll("*");
      for (Pattern pattern : ignored) {
        text = pattern.matcher(text).replaceAll("*");
      }
      return text;
    };
  }

  private static String replace(String text, Map<String, String> replacements) {
    String result = text;
    for (var replacement : replacements.entrySet()) {
      result = result.replace(replacement.getKey(), replacement.getValue());
    }
    return result;
  }

  /** A list's items are told apart by their type or name, and never by their order. */
  private static Stream<String> lines(String path, Json value, Json generation) {
    return switch (value.plain()) {
      case null -> Stream.empty();
      case Map<?, ?> _ ->
          value.fields().entrySet().stream()
              .filter(field -> !BOOKKEEPING.contains(field.getKey()))
              .flatMap(field ->
                  lines(
                      path.isEmpty() ? field.getKey() : path + "." + field.getKey(),
                      field.getValue(),
                      generation));
      case List<?> _ ->
          value.list().stream()
              .flatMap(item -> lines(path + "[" + labelOf(item) + "]", item, generation));
      default ->
          Stream.of(
              path
                  + " = "
                  + (path.endsWith(".observedGeneration")
                      ? (value.equals(generation) ? "current" : "behind")
                      : value.text().replace("\n", "\\n")));
    };
  }

  private static String labelOf(Json item) {
    return Stream.of("type", "name", "key")
        .map(field -> item.at(field).plain() instanceof String label ? label : "")
        .filter(label -> !label.isEmpty())
        .findFirst()
        .orElse("");
  }

  /** How this differs from {@code expected}, a line at a time; empty if it does not. */
  List<String> differenceFrom(Snapshot expected) {
    var titles = new TreeSet<>(objects.keySet());
    titles.addAll(expected.objects.keySet());
    List<String> difference = new ArrayList<>();
    for (String title : titles) {
      List<String> was = expected.objects.getOrDefault(title, List.of());
      List<String> is = objects.getOrDefault(title, List.of());
      if (was.size() != is.size()) {
        difference.add("%s: there are %d, not %d".formatted(title, is.size(), was.size()));
      } else if (!was.equals(is)) {
        difference.add(title + ":");
        surplus(was, is).forEach(line -> difference.add("  - " + line));
        surplus(is, was).forEach(line -> difference.add("  + " + line));
      }
    }
    return difference;
  }

  private static List<String> surplus(List<String> objects, List<String> others) {
    var lines = new ArrayList<>(objects.stream().flatMap(String::lines).toList());
    others.stream().flatMap(String::lines).forEach(lines::remove);
    return lines;
  }
}
