package dev.ballast.runtime.connection;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Kubeconfig files merged as kubectl merges them: the first to define a name wins it whole. */
final class Kubeconfig {
  private final List<Section> files;

  Kubeconfig(List<Path> paths) {
    files = paths.stream().map(Section::read).toList();
  }

  Optional<String> currentContext() {
    return files.stream().flatMap(file -> file.text("current-context").stream()).findFirst();
  }

  boolean namesNoCluster() {
    return currentContext().isEmpty() && entries("cluster").isEmpty();
  }

  ConnectionException noContext() {
    return fault(
        "it has no current-context; choose one with --context" + choices(entries("context")));
  }

  /** What {@code contextName} says, with {@code master} in place of its server. */
  Profile profile(String contextName, Optional<String> master) {
    Section context = find("context", contextName);
    Section cluster =
        context
            .text("cluster")
            .map(name -> find("cluster", name))
            .or(() -> master.map(_ -> new Section(context.file(), "", Map.of())))
            .orElseThrow(() -> context.fault("no cluster"));
    Optional<String> userName = context.text("user");
    Endpoint endpoint = Endpoint.of(cluster, master, userName.isPresent());
    return new Profile(
        endpoint,
        userName.flatMap(name -> user(name, cluster, endpoint)).orElse(User.ANONYMOUS),
        context.text("namespace").orElse(Profile.DEFAULT_NAMESPACE));
  }

  private Optional<User> user(String name, Section cluster, Endpoint endpoint) {
    return endpoint.server().isHttps()
        ? Optional.of(User.of(name, find("user", name), cluster))
        : Optional.ofNullable(entries("user").get(name)).map(user -> User.unproven(name, user));
  }

  private Section find(String kind, String name) {
    Map<String, Section> entries = entries(kind);
    Section found = entries.get(name);
    if (found == null) {
      throw fault("it has no " + kind + " \"" + name + "\"" + choices(entries));
    }
    return found;
  }

  private Map<String, Section> entries(String kind) {
    var entries = new LinkedHashMap<String, Section>();
    for (Section file : files) {
      for (Section entry : file.sections(kind + "s")) {
        String name = entry.text("name").orElse("");
        Section body = entry.section(kind).orElse(new Section(file.file(), "", Map.of()));
        entries.putIfAbsent(name, body.named(kind + " \"" + name + "\""));
      }
    }
    return entries;
  }

  private static String choices(Map<String, Section> entries) {
    return entries.isEmpty()
        ? " (it defines none)"
        : entries.keySet().stream().limit(10).collect(Collectors.joining(", ", " (it has ", ")"));
  }

  private ConnectionException fault(String problem) {
    String names = files.stream().map(f -> f.file().toString()).collect(Collectors.joining(":"));
    return new ConnectionException("kubeconfig " + names + ": " + problem);
  }
}
