package dev.ballast.bench;

import dev.ballast.bench.report.Chart;
import dev.ballast.bench.report.Column;
import dev.ballast.bench.report.Figure;
import dev.ballast.bench.report.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The command behind {@code make bench}. */
@Command(name = "bench", description = "Measures Ballast beside kube-controller-manager.")
public final class Bench implements Callable<Integer> {
  @Parameters(
      paramLabel = "WORKLOAD",
      description = "Any of ${COMPLETION-CANDIDATES}. The default is all.")
  List<Workload> workloads = new ArrayList<>();

  @Option(
      names = "--size",
      split = ",",
      description = "The size of the one workload named. Several give a run each.")
  List<Integer> sizes = new ArrayList<>();

  @Option(names = "--full", description = "Use the full sizes, which take hours.")
  boolean full;

  @Option(
      names = "--against",
      split = ",",
      description = "Any of ${COMPLETION-CANDIDATES}, in place of each workload's own rivals.")
  List<Rival> rivals = new ArrayList<>();

  @Option(names = "--binary", description = "The Ballast binary: ${DEFAULT-VALUE}.")
  Path binary = Path.of("assembly/target/ballast");

  @Option(
      names = "--output",
      description = "The folder for results.md and results.svg: ${DEFAULT-VALUE}.")
  Path output = Path.of("benchmarks/target/results");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private final List<Table> tables = new ArrayList<>();

  /** Exits with 1 if a run failed, and with 2 for a bad argument. */
  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Bench()).setCaseInsensitiveEnumValuesAllowed(true).execute(arguments));
  }

  @Override
  public Integer call() throws IOException {
    require(Files.isExecutable(binary), binary + " is not a program: run 'make build'");
    require(
        Files.exists(Path.of("/proc/self/status")),
        "memory is read from /proc, so this needs Linux");
    require(
        sizes.isEmpty() || workloads.size() == 1,
        "--size needs exactly one workload, as each has its own unit");
    require(
        sizes.stream().allMatch(size -> size >= 1 && size <= 500_000),
        "--size must be from 1 to 500000");
    Files.createDirectories(output);
    var ballast = Subject.ballast(binary);
    for (Workload workload : workloads.isEmpty() ? List.of(Workload.values()) : workloads) {
      Plan plan = workload.plan();
      List<Integer> chosen = !sizes.isEmpty() ? sizes : full ? plan.fullSizes() : plan.usualSizes();
      if (plan.rivals().isEmpty()) {
        runAlone(workload, ballast, chosen);
      } else {
        for (int size : chosen) {
          compare(workload, ballast, size);
        }
      }
    }
    Progress.say("Wrote %s and results.svg", output.resolve("results.md"));
    boolean failed =
        tables.stream()
            .flatMap(it -> it.columns().stream())
            .anyMatch(it -> !it.failure().isEmpty());
    return failed ? 1 : 0;
  }

  private void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new ParameterException(new CommandLine(new Bench()), otherwise);
    }
  }

  private void compare(Workload workload, Subject ballast, int size) throws IOException {
    Plan plan = workload.plan();
    List<Column> columns =
        Stream.concat(
                Stream.of(ballast),
                (rivals.isEmpty() ? plan.rivals() : rivals)
                    .stream().map(rival -> rival.subjectBeside(ballast)))
            .map(subject -> run(workload, subject.name(), subject, size))
            .toList();
    publish(
        new Table(
            workload.toString(),
            String.format(Locale.ROOT, plan.description(), size),
            columns,
            true));
  }

  private void runAlone(Workload workload, Subject ballast, List<Integer> chosen)
      throws IOException {
    List<Column> columns =
        chosen.stream()
            .map(size -> run(workload, String.format(Locale.ROOT, "%,d", size), ballast, size))
            .toList();
    publish(new Table(workload.toString(), workload.plan().description(), columns, false));
  }

  private static Column run(Workload workload, String heading, Subject subject, int size) {
    Progress.say("%s: %s", workload, heading);
    try {
      List<Figure> figures = workload.plan().measurement().run(subject, size);
      return new Column(heading, figures, "");
    } catch (IOException | RuntimeException | AssertionError e) {
      Progress.say("  failed: %s", e);
      return new Column(heading, List.of(), e.toString());
    }
  }

  /** Writes all that is known so far, so that an interrupted run loses only its last workload. */
  private void publish(Table table) throws IOException {
    tables.add(table);
    System.out.println("\n" + table.markdown());
    String head =
        "# Benchmarks\n\nLower is better. Measured on %s cores (%s %s), with Java %s.\n\n![Chart](results.svg)\n\n"
            .formatted(
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                Runtime.version());
    Files.writeString(
        output.resolve("results.md"),
        tables.stream().map(Table::markdown).collect(Collectors.joining("\n", head, "")));
    Files.writeString(output.resolve("results.svg"), Chart.of(tables));
  }
}
