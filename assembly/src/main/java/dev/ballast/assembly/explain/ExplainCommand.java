package dev.ballast.assembly.explain;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.command.CommandException;
import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Session;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Selector;
import dev.ballast.assembly.text.Tty;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.IExitCodeGenerator;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ballast explain}: the triage of a scope, or a report on each object that is named. */
@Command(
    name = "explain",
    description = {
      "Lists what is unhealthy, with its root cause. For a named object, says how it is doing.",
      "It only reads, and works under any manager."
    })
public final class ExplainCommand implements Runnable, IExitCodeGenerator {
  private static final int UNHEALTHY = 2;

  private final Session session;
  private final List<Explainer> explainers;
  private int status;

  @Parameters(
      arity = "0..*",
      paramLabel = "[KIND | KIND/NAME... | KIND NAME...]",
      hideParamSyntax = true,
      description =
          "As for kubectl get: deploy, deploy/web or deployment web cart. With none, all kinds.")
  private List<String> words = List.of();

  @Option(
      names = {"-A", "--all-namespaces"},
      description = "Cover the cluster, with its nodes and volumes.")
  private boolean everywhere;

  @Option(
      names = {"-l", "--selector"},
      paramLabel = "SELECTOR",
      description = "Cover only objects with these labels.")
  private String labels = "";

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text (the default) or json.")
  private String output = "text";

  @Option(
      names = "--exit-code",
      description = "Exit with 2 if anything is unhealthy, and with 1 if that cannot be told.")
  private boolean exitCode;

  /** Explains the kinds that {@code explainers} know. */
  public ExplainCommand(Session session, List<Explainer> explainers) {
    this.session = session;
    this.explainers = List.copyOf(explainers);
  }

  @Override
  public void run() {
    if (!List.of("text", "json").contains(output)) {
      throw new CommandException("-o takes text or json, not '" + output + "'");
    }
    if (words.isEmpty() || (words.size() == 1 && !words.getFirst().contains("/"))) {
      triage();
    } else if (everywhere || !labels.isEmpty()) {
      throw new CommandException("-A and -l cannot be used with names");
    } else {
      report(Subject.parse(words, explainers));
    }
  }

  @Override
  public int getExitCode() {
    return exitCode ? status : 0;
  }

  private void triage() {
    Selector selector = selector();
    List<Explainer> named =
        words.isEmpty() ? List.of() : Subject.kinds(words.getFirst(), explainers);
    boolean clusterWide =
        everywhere || (!named.isEmpty() && named.stream().noneMatch(it -> it.type().namespaced()));
    String namespace = clusterWide ? "" : session.namespace();
    Overview overview =
        Overview.ofScope(
            named.isEmpty() ? Overview.kindsIn(namespace, explainers) : named,
            session.reader(),
            namespace,
            selector,
            Instant.now());
    if (overview.problems().isEmpty() && !clusterWide) {
      requireNamespace(namespace);
    }
    String what =
        (named.isEmpty()
                ? ""
                : named.stream()
                    .map(it -> it.type().plural())
                    .collect(Collectors.joining(", ", "among the ", " ")))
            + (clusterWide ? "in the cluster" : "in namespace " + namespace)
            + (labels.isEmpty() ? "" : " with " + selector);
    var printing = new ProblemPrinting(Tty.isAttached() && System.getenv("NO_COLOR") == null);
    print(output.equals("json") ? Printing.json(overview) : printing.text(overview, what));
    status = !overview.problems().isEmpty() ? UNHEALTHY : overview.isBlind() ? 1 : 0;
  }

  private Selector selector() {
    try {
      return Selector.parse(labels);
    } catch (IllegalArgumentException e) {
      throw new CommandException("-l: " + e.getMessage());
    }
  }

  /** A mistyped namespace must not pass for a healthy one. */
  private void requireNamespace(String name) {
    try {
      var _ =
          new Evidence(session.reader())
              .require(Kind.metadataOnly(Kinds.NAMESPACE.type()), Key.of(name));
    } catch (ApiException e) {
      if (e.code() != 403) {
        throw e;
      }
    }
  }

  /** As with kubectl, one name that is wrong does not cost the others' reports. */
  private void report(List<Subject> subjects) {
    List<Report> reports = new ArrayList<>();
    List<String> missing = new ArrayList<>();
    for (Subject subject : subjects) {
      var key =
          new Key(
              subject.explainer().type().namespaced() ? session.namespace() : "", subject.name());
      try {
        reports.add(
            Report.gather(subject.explainer(), key, explainers, session.reader(), Instant.now()));
      } catch (CommandException e) {
        missing.add(String.valueOf(e.getMessage()));
      }
    }
    if (output.equals("text")) {
      print(
          reports.stream()
              .flatMap(it -> Stream.concat(Stream.of(""), Printing.text(it).stream()))
              .skip(1)
              .toList());
    } else if (!reports.isEmpty()) {
      print(Printing.json(subjects.size() == 1 ? reports.getFirst() : Map.of("items", reports)));
    }
    if (!missing.isEmpty()) {
      throw new CommandException(String.join("; ", missing));
    }
    status =
        reports.stream().anyMatch(it -> !it.problems().isEmpty())
            ? UNHEALTHY
            : reports.stream().anyMatch(it -> !it.errors().isEmpty()) ? 1 : 0;
  }

  private void print(List<String> lines) {
    lines.forEach(session.out()::println);
    session.out().flush();
  }
}
