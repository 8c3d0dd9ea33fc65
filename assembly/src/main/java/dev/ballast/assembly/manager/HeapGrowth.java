package dev.ballast.assembly.manager;

/**
 * Says when the heap has grown enough to be collected whole. The serial collector would rather
 * enlarge its old generation than collect it, so left alone it fills the heap's limit with garbage.
 */
final class HeapGrowth {
  private static final double FACTOR = 1.25;

  /** Keeps a small heap from being collected for the sake of a few megabytes. */
  private static final long SLACK = 16L << 20;

  private long least = Long.MAX_VALUE;

  /** Takes note of the heap's size, and tells whether it has outgrown its least. */
  boolean isDueAt(long size) {
    least = Math.min(least, size);
    return size > least * FACTOR + SLACK;
  }

  /** What a collection leaves is needed, so growth counts from there. */
  void collectedTo(long size) {
    least = size;
  }
}
