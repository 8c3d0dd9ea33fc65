package dev.ballast.disruption;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.clearInvocations;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.mockito.Mockito.when;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Catalog;
import dev.ballast.api.client.Discovery;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Scale;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.ResourceType;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RemoteScalesTest {
  private static final ResourceType FLEET =
      new ResourceType("example.com", "v1", "Fleet", "fleets", true);
  private static final Kind<Metadata> FLEETS = Kind.metadataOnly(FLEET);

  private final Discovery discovery = mock();
  private final Reader reader = mock();
  private final Caches caches = mock();
  private final Cache<Metadata> fleets = mock();
  private volatile Instant now = Samples.NOW;
  private RemoteScales scales;

  @BeforeEach
  void twoFleetsAreWatched() {
    offer(new Catalog.Entry(FLEET, Set.of(), Set.of("scale")));
    when(caches.of(FLEETS)).thenReturn(fleets);
    when(fleets.get(any())).thenAnswer(call -> Optional.of(metadata(call.getArgument(0))));
    when(reader.scale(any(), any()))
        .thenAnswer(call -> new Scale(metadata(call.getArgument(1)), 3, 3, ""));
    var dependents = new Dependents(mock());
    scales =
        new RemoteScales(
            discovery, reader, new OwnerWatches(caches, dependents), dependents, () -> now);
    assertThat(readBoth()).containsExactly(new Backing.Scaled("a", 3), new Backing.Scaled("b", 3));
  }

  @Test
  void aWatchedOwnerCostsNoFurtherRequest() {
    readBoth();
    clearInvocations(reader);

    readBoth();

    verifyNoInteractions(reader);
  }

  @Test
  void aWatchEndsWithTheLastOwnerThatABudgetRestsOn() {
    scales.forget("a");
    verify(caches, never()).release(any());

    scales.forget("b");
    verify(caches).release(FLEETS);
  }

  @Test
  void aKindThatIsRemovedIsWatchedNoMoreThoughItsPodsStay() {
    when(fleets.trouble()).thenReturn(Optional.of("404"));
    offer();

    assertThat(readBoth()).allMatch(Backing.Unknown.class::isInstance);
    verify(caches).release(FLEETS);
  }

  @Test
  void missingOwnersHoldNoWatchAndPollingThemOpensNone() {
    when(fleets.trouble()).thenReturn(Optional.of("404"));
    doThrow(new ApiException(404, "NotFound", "gone")).when(reader).scale(any(), any());

    readBoth();

    assertThat(readBoth()).allMatch(Backing.Unknown.class::isInstance);
    verify(caches).of(FLEETS);
    verify(caches).release(FLEETS);
  }

  private List<Backing> readBoth() {
    now = now.plusSeconds(30);
    return Stream.of("a", "b")
        .map(name -> new Owner(FLEET.apiVersion(), FLEET.kind(), name, name, true, true))
        .map(owner -> scales.of("ns", owner).join().backing())
        .toList();
  }

  private void offer(Catalog.Entry... entries) {
    var catalog = new Catalog(List.of(FLEET.apiVersion()), Set.of(), List.of(entries));
    when(discovery.catalog()).thenReturn(catalog);
    when(discovery.refresh()).thenReturn(catalog);
  }

  private static Metadata metadata(Key key) {
    return new Metadata(key, key.name(), "1", 1, Map.of(), List.of(), List.of(), Samples.NOW, null);
  }
}
