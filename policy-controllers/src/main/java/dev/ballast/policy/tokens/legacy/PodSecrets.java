package dev.ballast.policy.tokens.legacy;

import dev.ballast.api.object.Described;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import io.kubernetes.client.proto.V1;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The Secrets that a pod names, anywhere in its spec. */
record PodSecrets(Metadata metadata, Set<String> names) implements Described {
  static final Kind<PodSecrets> KIND =
      Kinds.WHOLE_POD.projectedWith(
          (metadata, pod) -> new PodSecrets(metadata, namedBy(pod.getSpec())));

  static Set<String> namedBy(V1.PodSpec spec) {
    return Stream.of(
            spec.getImagePullSecretsList().stream().map(V1.LocalObjectReference::getName),
            spec.getVolumesList().stream().flatMap(volume -> inVolume(volume.getVolumeSource())),
            Stream.concat(spec.getInitContainersList().stream(), spec.getContainersList().stream())
                .flatMap(it -> inEnvironment(it.getEnvList(), it.getEnvFromList())),
            spec.getEphemeralContainersList().stream()
                .map(V1.EphemeralContainer::getEphemeralContainerCommon)
                .flatMap(it -> inEnvironment(it.getEnvList(), it.getEnvFromList())))
        .flatMap(names -> names)
        .filter(name -> !name.isEmpty())
        .collect(Collectors.toUnmodifiableSet());
  }

  private static Stream<String> inEnvironment(
      List<V1.EnvVar> variables, List<V1.EnvFromSource> sources) {
    return Stream.concat(
            variables.stream()
                .map(it -> it.getValueFrom().getSecretKeyRef().getLocalObjectReference()),
            sources.stream().map(it -> it.getSecretRef().getLocalObjectReference()))
        .map(V1.LocalObjectReference::getName);
  }

  private static Stream<String> inVolume(V1.VolumeSource source) {
    return Stream.concat(
        source.getProjected().getSourcesList().stream()
            .map(it -> it.getSecret().getLocalObjectReference().getName()),
        Stream.of(
            source.getSecret().getSecretName(),
            source.getAzureFile().getSecretName(),
            source.getCephfs().getSecretRef().getName(),
            source.getCinder().getSecretRef().getName(),
            source.getCsi().getNodePublishSecretRef().getName(),
            source.getFlexVolume().getSecretRef().getName(),
            source.getIscsi().getSecretRef().getName(),
            source.getRbd().getSecretRef().getName(),
            source.getScaleIO().getSecretRef().getName(),
            source.getStorageos().getSecretRef().getName()));
  }
}
