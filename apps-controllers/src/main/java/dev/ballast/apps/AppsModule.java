package dev.ballast.apps;

import dev.ballast.api.Controller;
import dev.ballast.api.ControllerModule;
import java.util.List;

/** StatefulSets and DaemonSets. */
public final class AppsModule implements ControllerModule {
  @Override
  public List<Controller<?>> controllers() {
    return List.of();
  }
}
