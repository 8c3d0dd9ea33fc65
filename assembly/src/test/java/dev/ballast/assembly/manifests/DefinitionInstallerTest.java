package dev.ballast.assembly.manifests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import dev.ballast.api.Result;
import dev.ballast.api.client.Catalog;
import dev.ballast.api.client.Discovery;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DefinitionInstallerTest {
  private static final ResourceType WIDGETS =
      new ResourceType("example.com", "v1", "Widget", "widgets", true);
  private static final Json CRD = Json.EMPTY.with(List.of("metadata", "name"), WIDGETS.toString());

  private final Reader reader = mock(Reader.class);
  private final Writer writer = mock(Writer.class);
  private final Discovery discovery = mock(Discovery.class);

  @ParameterizedTest
  @CsvSource({
    // asked for, has a CRD, served: applies, looks again
    "true,  false, false, 1, false",
    "true,  true,  true,  1, false",
    "true,  false, true,  0, false",
    "false, true,  true,  0, false",
    "false, false, false, 0, true"
  })
  void itInstallsOnlyWhatWasAskedForAndTheServerDoesNotServeItself(
      boolean asked, boolean defined, boolean served, int applies, boolean looksAgain) {
    when(reader.document(any(), any(), any()))
        .thenReturn(Json.EMPTY.with("items", asked ? List.of(Json.EMPTY) : List.of()));
    doReturn(Optional.of(Metadata.of(CRD)).filter(_ -> defined)).when(reader).get(any(), any());
    var entry = new Catalog.Entry(WIDGETS, Set.of(), Set.of());
    when(discovery.catalog())
        .thenReturn(new Catalog(List.of(), Set.of(), served ? List.of(entry) : List.of()));

    assertThat(new DefinitionInstaller(reader, writer, discovery).install(new Definition(CRD)))
        .isEqualTo(looksAgain ? Result.retry() : Result.done());
    verify(writer, times(applies)).patch(any(), any(), any());
  }
}
