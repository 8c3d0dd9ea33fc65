package dev.ballast.runtime.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.ResourceType;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NewKindsTest {
  private static final ResourceType CRDS =
      new ResourceType(
          "apiextensions.k8s.io",
          "v1",
          "CustomResourceDefinition",
          "customresourcedefinitions",
          false);
  private static final ResourceType APIS =
      new ResourceType("apiregistration.k8s.io", "v1", "APIService", "apiservices", false);
  private static final long MINUTE = Duration.ofMinutes(1).toNanos();

  private final NewKinds kinds = new NewKinds(0);

  @Test
  void aMissingKindIsAskedForOnlyAfterADefinitionHasChanged() {
    assertThat(kinds.arePossible(Stream.of(CRDS, APIS), MINUTE)).isFalse();

    kinds.heard(MINUTE);

    assertThat(kinds.arePossible(Stream.of(CRDS, APIS), MINUTE + MINUTE / 10)).isTrue();
    assertThat(kinds.arePossible(Stream.of(CRDS, APIS), 2 * MINUTE)).isFalse();
  }

  @Test
  void withoutBothWatchesItIsAlwaysAskedFor() {
    assertThat(kinds.arePossible(Stream.of(CRDS), MINUTE)).isTrue();
    assertThat(kinds.arePossible(Stream.of(), MINUTE)).isTrue();
  }
}
