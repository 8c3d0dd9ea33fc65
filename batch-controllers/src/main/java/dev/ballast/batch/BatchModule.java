package dev.ballast.batch;

import dev.ballast.api.Controller;
import dev.ballast.api.ControllerModule;
import java.util.List;

/** Jobs, CronJobs and their time to live. */
public final class BatchModule implements ControllerModule {
  @Override
  public List<Controller<?>> controllers() {
    return List.of();
  }
}
