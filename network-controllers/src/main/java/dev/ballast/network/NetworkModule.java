package dev.ballast.network;

import dev.ballast.api.Controller;
import dev.ballast.api.ControllerModule;
import java.util.List;

/** EndpointSlices, Endpoints and ServiceCIDRs. */
public final class NetworkModule implements ControllerModule {
  @Override
  public List<Controller<?>> controllers() {
    return List.of();
  }
}
