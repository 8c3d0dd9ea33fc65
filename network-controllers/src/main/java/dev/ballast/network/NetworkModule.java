package dev.ballast.network;

import dev.ballast.api.Controller;
import dev.ballast.api.ControllerModule;
import dev.ballast.api.FeatureGate;
import dev.ballast.api.command.Explainer;
import dev.ballast.network.endpoints.LegacyEndpoints;
import dev.ballast.network.endpointslice.EndpointSlices;
import dev.ballast.network.explain.IngressExplainer;
import dev.ballast.network.explain.ServiceExplainer;
import dev.ballast.network.mirroring.Mirroring;
import dev.ballast.network.servicecidr.ServiceCidrExplainer;
import dev.ballast.network.servicecidr.ServiceCidrs;
import java.util.List;
import java.util.stream.Stream;

/** EndpointSlices, Endpoints and ServiceCIDRs, under upstream's names, flags and identities. */
public final class NetworkModule implements ControllerModule {
  @Override
  public List<Controller<?>> controllers() {
    return List.of(
        EndpointSlices.controller(),
        Mirroring.controller(),
        LegacyEndpoints.controller(),
        ServiceCidrs.controller());
  }

  @Override
  public List<FeatureGate> featureGates() {
    return List.of(EndpointSlices.PREFER_SAME);
  }

  @Override
  public List<Explainer> explainers() {
    return Stream.concat(
            ServiceExplainer.all().stream(),
            Stream.of(new ServiceCidrExplainer(), new IngressExplainer()))
        .toList();
  }
}
