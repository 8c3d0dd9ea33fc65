package dev.ballast.bench;

import dev.ballast.bench.report.Figure;
import java.io.IOException;
import java.util.List;

/**
 * How a workload is run.
 *
 * @param description for the report; with rivals, a format that is given the size
 * @param rivals whom Ballast is compared with; with none, its sizes are
 */
record Plan(
    Measurement measurement,
    List<Integer> usualSizes,
    List<Integer> fullSizes,
    List<Rival> rivals,
    String description) {
  /** One run of one subject. */
  @FunctionalInterface
  interface Measurement {
    List<Figure> run(Subject subject, int size) throws IOException;
  }
}
