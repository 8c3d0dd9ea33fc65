package dev.ballast.assembly.demo;

import dev.ballast.assembly.text.Tty;
import dev.ballast.cluster.ClusterException;
import dev.ballast.cluster.TetheredProcess;
import dev.ballast.cluster.Waiting;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Prints the demo. On a terminal progress is redrawn in place; elsewhere each change is a line. */
final class Narrator {
  private static final Duration LIMIT = Duration.ofMinutes(2);
  private static final Duration FRAME = Duration.ofMillis(100);
  private static final String REDRAW = "\r\u001b[K";

  private final PrintWriter out;
  private final TetheredProcess manager;
  private final boolean terminal = Tty.isAttached();
  private String shown = "";

  Narrator(PrintWriter out, TetheredProcess manager) {
    this.out = out;
    this.manager = manager;
  }

  void chapter(String title) {
    out.println("\n" + title);
  }

  void say(String line) {
    out.println("   " + line);
  }

  /** Waits for something that the manager must bring about. */
  void await(String what, BooleanSupplier done) {
    try {
      Waiting.until(what, LIMIT, () -> done.getAsBoolean() || !manager.process().isAlive());
    } catch (ClusterException e) {
      throw new ClusterException(e.getMessage() + ". Ballast last said:\n" + manager.lastWords());
    }
    manager.requireAlive("Ballast");
  }

  /** Waits likewise, and shows the progress meanwhile. */
  void follow(String what, BooleanSupplier done, Supplier<String> progress) {
    await(
        what,
        () -> {
          Waiting.pause(FRAME);
          boolean finished = done.getAsBoolean();
          show(progress.get());
          return finished;
        });
    if (terminal) {
      out.println();
    }
    shown = "";
  }

  private void show(String progress) {
    if (!progress.equals(shown)) {
      out.print(terminal ? REDRAW + "   " + progress : "   " + progress + "\n");
      out.flush();
      shown = progress;
    }
  }
}
