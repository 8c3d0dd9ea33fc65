package dev.ballast.assembly.logging;

import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.event.Level;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * Ballast's SLF4J provider. It reads no configuration, so it costs nothing at start-up, and it
 * remembers no logger, so an unloaded module leaves none behind.
 */
public final class Log implements SLF4JServiceProvider {
  private static volatile Level threshold = Level.INFO;
  private static volatile LogFormat format = LogFormat.TEXT;

  /** Makes this the provider. It must run before the first logger is made. */
  public static void install() {
    System.setProperty("slf4j.provider", Log.class.getName());
    System.setProperty("slf4j.internal.verbosity", "WARN");
  }

  /**
   * Applies {@code -v} and {@code --logging-format}. Clusters commonly run at 2, so it is quiet.
   */
  public static void configure(int verbosity, LogFormat chosen) {
    threshold = verbosity >= 6 ? Level.TRACE : verbosity >= 4 ? Level.DEBUG : Level.INFO;
    format = chosen;
  }

  /** Leaves only errors, for a command that sums up by itself what its controllers found. */
  public static void silenceUnlessDebugging() {
    threshold = shows(Level.DEBUG) ? threshold : Level.ERROR;
  }

  static boolean shows(Level level) {
    return level.toInt() >= threshold.toInt();
  }

  static void write(LogFormat.Entry entry) {
    System.err.println(format.render(entry));
  }

  @Override
  public ILoggerFactory getLoggerFactory() {
    return LineLogger::new;
  }

  @Override
  public IMarkerFactory getMarkerFactory() {
    return new BasicMarkerFactory();
  }

  @Override
  public MDCAdapter getMDCAdapter() {
    return new NOPMDCAdapter();
  }

  @Override
  public String getRequestedApiVersion() {
    return "2.0";
  }

  @Override
  public void initialize() {}
}
