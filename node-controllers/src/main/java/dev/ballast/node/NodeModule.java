package dev.ballast.node;

import dev.ballast.api.Controller;
import dev.ballast.api.ControllerModule;
import java.util.List;

/** The life cycle, taints and pod ranges of nodes. */
public final class NodeModule implements ControllerModule {
  @Override
  public List<Controller<?>> controllers() {
    return List.of();
  }
}
