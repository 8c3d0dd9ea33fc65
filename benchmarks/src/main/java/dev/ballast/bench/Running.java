package dev.ballast.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ballast.cluster.TetheredProcess;
import dev.ballast.cluster.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** A subject's process, and what it costs. */
record Running(String name, TetheredProcess tethered) implements AutoCloseable {
  private static final Duration LIMIT = Duration.ofMinutes(20);
  private static final Duration QUIET = Duration.ofMillis(500);

  /** Waits for what the process should bring about, and fails at once if it dies. */
  void await(String what, BooleanSupplier condition) {
    Waiting.until(
        what,
        LIMIT,
        () -> {
          tethered.requireAlive(name);
          Progress.waiting(what);
          return condition.getAsBoolean();
        });
  }

  long pid() {
    return tethered.process().pid();
  }

  double cpuSeconds() {
    tethered.requireAlive(name);
    return cpuSeconds(tethered.process().toHandle());
  }

  static double cpuSeconds(ProcessHandle process) {
    return process.info().totalCpuDuration().orElseThrow().toMillis() / 1000.0;
  }

  /** Its CPU time, once it uses under a tenth of a core. */
  double cpuOnceIdle() {
    await(
        "the manager is idle",
        () -> {
          double before = cpuSeconds();
          Waiting.pause(QUIET);
          return cpuSeconds() - before < 0.1 * QUIET.toMillis() / 1000;
        });
    return cpuSeconds();
  }

  double residentMib() throws IOException {
    return memoryMib("VmRSS:");
  }

  double peakMib() throws IOException {
    return memoryMib("VmHWM:");
  }

  /** The total of a class histogram, which counts only what survives a full collection. */
  double liveHeapMib() throws IOException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Process process =
        new ProcessBuilder(jcmd, Long.toString(pid()), "GC.class_histogram")
            .redirectErrorStream(true)
            .start();
    String histogram = new String(process.getInputStream().readAllBytes(), UTF_8);
    var total = Pattern.compile("(?m)^Total +\\d+ +(\\d+)").matcher(histogram);
    if (!total.find()) {
      throw new IOException("jcmd gave no histogram: " + histogram.strip());
    }
    return Long.parseLong(total.group(1)) / (double) (1 << 20);
  }

  private double memoryMib(String field) throws IOException {
    tethered.requireAlive(name);
    return memoryMib(pid(), field);
  }

  static double memoryMib(long pid, String field) throws IOException {
    List<String> status = Files.readAllLines(Path.of("/proc/" + pid + "/status"));
    String line = status.stream().filter(it -> it.startsWith(field)).findFirst().orElseThrow();
    return Long.parseLong(line.replaceAll("\\D", "")) / 1024.0;
  }

  /** Sends SIGTERM, and waits for the end. {@link Process#destroy} would also cut the tether. */
  void terminate() {
    tethered.process().toHandle().destroy();
    Waiting.until(name + " exits", LIMIT, () -> !tethered.process().isAlive());
  }

  @Override
  public void close() {
    tethered.close();
  }
}
