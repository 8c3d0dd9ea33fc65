package dev.ballast.housekeeping.namespace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.mockito.Mockito.when;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Catalog;
import dev.ballast.api.client.Discovery;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** APIs that do less than they say, or nothing at all. */
class ContentsTest {
  private static final String API = "example.com/v1";
  private static final ResourceType REPORTS =
      new ResourceType("example.com", "v1", "Report", "reports", true);
  private static final Metadata NAMESPACE =
      new Metadata(
          Key.of("team"),
          "uid",
          "1",
          0,
          Map.of(),
          List.of(),
          List.of(),
          Instant.EPOCH,
          Instant.EPOCH);
  private static final Catalog DOWN = new Catalog(List.of(API), Set.of(API), List.of());

  private final Discovery discovery = mock(Discovery.class);
  private final Reader reader = mock(Reader.class);
  private final Writer writer = mock(Writer.class);
  private final Contents contents = new Contents(discovery, new EmptyApis(), reader, writer);

  private static Catalog offering(String verbs) {
    var reports = new Catalog.Entry(REPORTS, Set.of(verbs.split(" ", -1)), Set.of());
    return new Catalog(List.of(API), Set.of(), List.of(reports));
  }

  private boolean isEmptied(Catalog catalog) {
    when(discovery.refresh()).thenReturn(catalog);
    when(reader.get(Kind.metadataOnly(Kinds.NAMESPACE.type()), NAMESPACE.key()))
        .thenReturn(Optional.of(NAMESPACE));
    return contents.delete(NAMESPACE).isNothing();
  }

  @ParameterizedTest
  @CsvSource({
    "list delete, 404, true, 0",
    "list delete, 405, true, 0",
    "list delete deletecollection, 405, true, 1",
    "delete deletecollection, 500, true, 1",
    "delete, 500, true, 0",
    "list delete deletecollection, 403, false, 0",
    "list delete deletecollection, 503, false, 0"
  })
  void whatCannotBeListedIsDeletedAsAWholeButAFailingListHolds(
      String verbs, int listAnswer, boolean emptied, int wholeDeletes) {
    when(reader.list(Kind.metadataOnly(REPORTS), "team"))
        .thenThrow(new ApiException(listAnswer, "", "no"));
    assertThat(isEmptied(offering(verbs))).isEqualTo(emptied);
    verify(writer, times(wholeDeletes)).deleteAll(REPORTS, "team");
  }

  @ParameterizedTest
  @CsvSource({"404, true", "405, true", "500, false"})
  void aFailedDeletionOfWhatCannotBeListedHolds(int answer, boolean emptied) {
    doThrow(new ApiException(answer, "", "no")).when(writer).deleteAll(any(), any());
    assertThat(isEmptied(offering("delete deletecollection"))).isEqualTo(emptied);
  }

  @Test
  void aDeadApiIsPassedOnlyIfItLastOfferedNothingToDelete() {
    assertThat(isEmptied(DOWN)).as("never seen").isFalse();
    isEmptied(offering("get list"));
    assertThat(isEmptied(DOWN)).isTrue();
    assertThat(isEmptied(DOWN)).as("for the whole outage").isTrue();
    isEmptied(offering("get list delete"));
    assertThat(isEmptied(DOWN)).as("it has gained a delete").isFalse();
  }

  @Test
  void anApiThatIsRegisteredAnewIsUnknownAgain() {
    isEmptied(offering("get"));
    isEmptied(new Catalog(List.of(), Set.of(), List.of()));
    assertThat(isEmptied(DOWN)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"100, 100, 0", "101, 0, 1"})
  void manyObjectsCostOneRequest(int objects, int singly, int together) {
    hold(objects);

    isEmptied(offering("list delete deletecollection"));

    verify(writer, times(singly)).delete(eq(REPORTS), any(), any());
    verify(writer, times(together)).deleteAll(REPORTS, "team");
  }

  @Test
  void oneProtectedObjectKeepsNoOtherFromBeingDeleted() {
    hold(101);
    var refusal = new ApiException(403, "Forbidden", "protected");
    doThrow(refusal).when(writer).deleteAll(any(), any());
    doThrow(refusal).doReturn(true).when(writer).delete(any(), any(), any());

    assertThat(isEmptied(offering("list delete deletecollection"))).isFalse();

    verify(writer, times(101)).delete(eq(REPORTS), any(), any());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 101})
  void aLaterNamespaceOfTheSameNameLosesNothing(int objects) {
    hold(objects);
    when(discovery.refresh()).thenReturn(offering("list delete deletecollection"));
    when(reader.get(Kind.metadataOnly(Kinds.NAMESPACE.type()), NAMESPACE.key()))
        .thenReturn(Optional.of(living(NAMESPACE.key())));

    assertThat(contents.delete(NAMESPACE).isNothing()).isFalse();

    verifyNoInteractions(writer);
  }

  private void hold(int objects) {
    when(reader.list(Kind.metadataOnly(REPORTS), "team"))
        .thenReturn(
            IntStream.range(0, objects)
                .mapToObj(n -> living(new Key("team", "report-" + n)))
                .toList());
  }

  private static Metadata living(Key key) {
    return new Metadata(
        key, "uid-" + key.name(), "1", 0, Map.of(), List.of(), List.of(), Instant.EPOCH, null);
  }
}
