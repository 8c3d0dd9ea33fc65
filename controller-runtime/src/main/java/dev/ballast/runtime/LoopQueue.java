package dev.ballast.runtime;

import dev.ballast.api.Controller;
import dev.ballast.api.Flags;
import dev.ballast.runtime.queue.BlockingKeyQueue;
import dev.ballast.runtime.queue.KeyQueue;
import dev.ballast.runtime.write.Pacer;

/**
 * One loop's queue, and the pacer that defers status writes by queueing their objects.
 *
 * @param name its {@code name} label in metrics
 */
record LoopQueue(String name, BlockingKeyQueue keys, Pacer pacer) implements AutoCloseable {
  static LoopQueue of(String name, Controller<?> controller, Flags flags, SharedServices shared) {
    boolean strict = controller.workersFlag().filter(flag -> flags.isGiven(flag)).isPresent();
    var order = new KeyQueue(Math.max(1, controller.workers(flags)), strict);
    var keys = new BlockingKeyQueue(order, controller.retries(), shared.clock()::nanoTime);
    return new LoopQueue(
        name, keys, new Pacer(shared.statusRate(), shared.clock()::nanoTime, keys::add));
  }

  @Override
  public void close() {
    keys.close();
    pacer.close();
  }
}
