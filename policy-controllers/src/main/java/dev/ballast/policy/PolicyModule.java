package dev.ballast.policy;

import dev.ballast.api.Controller;
import dev.ballast.api.ControllerModule;
import java.util.List;

/** Certificates, tokens, roles and quota. */
public final class PolicyModule implements ControllerModule {
  @Override
  public List<Controller<?>> controllers() {
    return List.of();
  }
}
