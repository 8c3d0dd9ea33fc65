package dev.ballast.bench;

import dev.ballast.bench.micro.DecoderBenchmark;
import dev.ballast.bench.report.Figure;
import dev.ballast.cluster.ScratchFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs the JMH benchmarks, on a pod from a real server. */
final class Micro {
  private Micro() {}

  static List<Figure> measure(Subject subject, int seconds) throws IOException {
    try (var folder = new ScratchFolder("ballast-micro-")) {
      Path pod = folder.path().resolve("pod");
      try (var stage = new Stage()) {
        Files.write(
            pod,
            Specimen.capture(stage, subject)
                .pod(new Specimen.Place(0, 0, 1), 0, true, Specimen.FIRST_VERSION)
                .toByteArray());
      }
      var options =
          new OptionsBuilder()
              .include(DecoderBenchmark.class.getPackageName())
              .mode(Mode.AverageTime)
              .timeUnit(TimeUnit.NANOSECONDS)
              .warmupIterations(seconds)
              .warmupTime(TimeValue.seconds(1))
              .measurementIterations(seconds)
              .measurementTime(TimeValue.seconds(1))
              .forks(1)
              .jvmArgs(
                  "-XX:+UseSerialGC",
                  "--sun-misc-unsafe-memory-access=allow",
                  "-Dcom.google.protobuf.use_unsafe_pre22_gencode=true",
                  "-D" + DecoderBenchmark.POD_FILE + "=" + pod)
              .verbosity(VerboseMode.SILENT)
              .shouldFailOnError(true);
      return new Runner(options.build()).run().stream().map(Micro::figure).toList();
    } catch (RunnerException e) {
      throw new IOException("JMH failed: " + e.getCause(), e);
    }
  }

  private static Figure figure(RunResult result) {
    String name = result.getParams().getBenchmark().replaceFirst(".*\\.(\\w+)Benchmark\\.", "$1: ");
    return Figure.of(name + ", ns", result.getPrimaryResult().getScore());
  }
}
