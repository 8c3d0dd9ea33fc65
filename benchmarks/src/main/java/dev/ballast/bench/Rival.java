package dev.ballast.bench;

import java.util.Locale;

/** What Ballast is compared with: kube-controller-manager, or itself under other JVM flags. */
enum Rival {
  /** kube-controller-manager with its defaults. */
  STOCK,
  /** The same with its request limits lifted, and 50 workers. */
  TUNED,
  /** Ballast with the JVM's optimising compiler. */
  OPTIMISING,
  /** Ballast without its start-up cache. */
  UNCACHED,
  /** Ballast without compact object headers, and so without the cache that was made with them. */
  UNCOMPACTED;

  Subject subjectBeside(Subject ballast) {
    Subject subject =
        switch (this) {
          case STOCK -> Subject.stock();
          case TUNED -> Subject.stock().unthrottled();
          case OPTIMISING -> ballast.withJavaOptions("-XX:TieredStopAtLevel=4");
          case UNCACHED -> ballast.withJavaOptions("-XX:AOTMode=off");
          case UNCOMPACTED ->
              ballast.withJavaOptions("-XX:AOTMode=off -XX:-UseCompactObjectHeaders");
        };
    return subject.named(name().toLowerCase(Locale.ROOT));
  }
}
