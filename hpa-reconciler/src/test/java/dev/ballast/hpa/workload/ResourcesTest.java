package dev.ballast.hpa.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.ballast.api.client.Catalog;
import dev.ballast.api.client.Discovery;
import dev.ballast.api.object.Kinds;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResourcesTest {
  @ParameterizedTest
  @CsvSource({
    "v1beta1 v1beta2, none, v1beta1",
    "v1beta2 v1beta1, none, v1beta2",
    "v9 v1beta1 v1beta2, none, v1beta1",
    "v1beta1 v1beta2, v1beta1, v1beta2"
  })
  void customMetricsAreReadInTheVersionThatTheServerPrefers(
      String served, String dead, String chosen) {
    List<String> apis = Stream.of(served.split(" ")).map(it -> "custom/" + it).toList();
    Resources resources = offering(new Catalog(apis, Set.of("custom/" + dead), List.of()));

    assertThat(resources.version("custom", List.of("v1beta2", "v1beta1"))).isEqualTo(chosen);
  }

  @Test
  void aKindMayBeInLowerCaseButInNoOtherSpelling() {
    var entry = new Catalog.Entry(Kinds.STATEFUL_SET.type(), Set.of(), Set.of());
    Resources resources = offering(new Catalog(List.of("apps/v1"), Set.of(), List.of(entry)));

    assertThat(resources.of("apps/v1", "statefulset")).isEqualTo(entry.type());
    assertThatThrownBy(() -> resources.of("apps/v1", "Statefulset"))
        .hasMessageContaining("no kind");
  }

  private static Resources offering(Catalog catalog) {
    Discovery discovery = mock();
    when(discovery.catalog()).thenReturn(catalog);
    when(discovery.refresh()).thenReturn(catalog);
    return new Resources(discovery);
  }
}
