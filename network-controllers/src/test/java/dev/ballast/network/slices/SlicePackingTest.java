package dev.ballast.network.slices;

import static dev.ballast.network.Samples.pod;
import static dev.ballast.network.Samples.service;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.network.service.Batch;
import dev.ballast.network.service.Port;
import dev.ballast.network.service.TriggerTime;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1Discovery.Endpoint;
import io.kubernetes.client.proto.V1Discovery.EndpointSlice;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pods are letters, and a capital one is not ready. Slices are words, of up to four. */
class SlicePackingTest {
  private static final Group WEB = new Group("IPv4", List.of(new Port("web", "TCP", 80, "")));
  private static final Group OTHER = new Group("IPv4", List.of(new Port("web", "TCP", 81, "")));
  private static final SliceTemplate TEMPLATE = template("");

  private final Map<String, Slice> server = new TreeMap<>();
  private int names;

  private static SliceTemplate template(String service) {
    Metadata owner = service("", service).metadata();
    return new SliceTemplate(Kinds.SERVICE.type(), owner, owner.labels(), null, List.of("IPv4"), 4);
  }

  private static List<Endpoint> endpoints(String pods) {
    return pods.chars()
        .mapToObj(pod -> {
          var endpoint = Endpoint.newBuilder().addAddresses("10.0.0.1");
          endpoint.getTargetRefBuilder().setName(Character.toString(Character.toLowerCase(pod)));
          endpoint.getConditionsBuilder().setReady(Character.isLowerCase(pod));
          return endpoint.build();
        })
        .toList();
  }

  private void store(EndpointSlice slice) {
    var stored = slice.toBuilder();
    if (slice.getMetadata().getName().isEmpty()) {
      stored.getMetadataBuilder().setName("web-%03d".formatted(names++));
    }
    server.put(
        stored.getMetadata().getName(),
        new Slice(Metadata.of(stored.getMetadata()), stored.build()));
  }

  private void given(String slices) {
    for (String pods : slices.split(" ", -1)) {
      store(
          EndpointSlice.newBuilder()
              .setMetadata(TEMPLATE.fresh())
              .setAddressType("IPv4")
              .addPorts(WEB.ports().getFirst().forSlice())
              .addAllEndpoints(endpoints(pods))
              .build());
    }
  }

  private SlicePlan sync(SliceTemplate template, Batch batch, Map<Group, List<Endpoint>> wanted) {
    SlicePlan plan = SlicePacking.plan(template, List.copyOf(server.values()), batch, wanted);
    plan.creates().forEach(this::store);
    plan.updates().forEach(this::store);
    plan.deletes().forEach(it -> server.remove(it.name()));
    return plan;
  }

  private SlicePlan sync(String pods) {
    return sync(TEMPLATE, Batch.WHOLE, Map.of(WEB, endpoints(pods)));
  }

  private String shown() {
    return server.values().stream()
        .map(slice ->
            slice.open().getEndpointsList().stream()
                .map(it ->
                    SliceEndpoints.isReady(it)
                        ? it.getTargetRef().getName()
                        : it.getTargetRef().getName().toUpperCase(Locale.ROOT))
                .collect(Collectors.joining()))
        .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ab c d    | dcba      | ab c d       | 0
          ab cd     | aBcd      | aB cd        | 1
          ab c      | ab        | ab           | 1
          abc de    | abcDefg   | abc Defg     | 1
          ab cde    | AbCdef    | Ab Cdef      | 2
          a bc def  | abcdefgh  | a bcgh def   | 1
          abc def   | abcdefgh  | abc def gh   | 1
          abc       | abcdefgh  | abch defg    | 2
          ab cd     | cdefg     | efg cd       | 1
          ab ac     | abc       | ab c         | 1
          ab cd     | ''        | ''           | 2
          """)
  void fewSlicesAreTouchedAndNoneIsRebalanced(
      String before, String pods, String after, int writes) {
    given(before);

    assertThat(sync(pods).writes()).isEqualTo(writes);
    assertThat(shown()).isEqualTo(after);
    assertThat(sync(pods).writes()).isZero();
  }

  @Test
  void aFamilyWithNoEndpointsKeepsOneSliceWithNoPorts() {
    given("ab");

    assertThat(sync("").updates())
        .singleElement()
        .satisfies(it -> assertThat(it.getPortsList()).isEmpty());
    assertThat(sync("a").updates())
        .singleElement()
        .satisfies(it -> assertThat(it.getPortsList()).hasSize(1));
  }

  @Test
  void endpointsWithNoPortsAreWrittenOnce() {
    var portless = Map.of(new Group("IPv4", List.of()), endpoints("abcde"));

    assertThat(sync(TEMPLATE, Batch.WHOLE, portless).writes()).isEqualTo(2);
    assertThat(sync(TEMPLATE, Batch.WHOLE, portless).writes()).isZero();
  }

  @Test
  void anEarlierServicesSliceIsDeletedAndNotReused() {
    given("ab");

    SlicePlan plan =
        sync(template("metadata {uid: 'new'}"), Batch.WHOLE, Map.of(WEB, endpoints("ab")));

    assertThat(List.of(plan.creates().size(), plan.updates().size(), plan.deletes().size()))
        .containsExactly(1, 0, 1);
  }

  @Test
  void aServiceThatIsBeingDeletedGetsNoNewSlice() {
    given("abcd");

    sync(
        template("metadata {deletionTimestamp {seconds: 1}}"),
        Batch.WHOLE,
        Map.of(WEB, endpoints("Abcde")));

    assertThat(shown()).isEqualTo("Abcd");
  }

  @Test
  void labelsAreTheServicesButAnnotationsAndIdleHintsAreNoReasonToWrite() {
    given("aB");
    var slice = server.values().iterator().next().open().toBuilder();
    slice
        .getMetadataBuilder()
        .putAnnotations("note", "kept")
        .putAnnotations(TriggerTime.ANNOTATION, "old");
    slice.getEndpointsBuilder(1).getHintsBuilder().addForZonesBuilder().setName("east");
    store(slice.build());
    assertThat(
            sync(TEMPLATE, new Batch(true, Set.of(), Instant.EPOCH), Map.of(WEB, endpoints("aB")))
                .writes())
        .isZero();

    SlicePlan plan =
        sync(
            template("metadata {labels {key: 'team' value: 'shop'}}"),
            Batch.WHOLE,
            Map.of(WEB, endpoints("aB")));

    ObjectMeta written = plan.updates().getFirst().getMetadata();
    assertThat(written.getLabelsMap()).isEqualTo(Map.of("team", "shop"));
    assertThat(written.getAnnotationsMap()).isEqualTo(Map.of("note", "kept"));
  }

  @Test
  void anEndpointThatChangesPortsJoinsItsNewSliceFirst() {
    sync(TEMPLATE, Batch.WHOLE, ImmutableMap.of(WEB, endpoints("ab"), OTHER, endpoints("c")));

    SlicePlan plan =
        sync(TEMPLATE, Batch.WHOLE, Map.of(WEB, endpoints("a"), OTHER, endpoints("bc")));

    assertThat(plan.moves()).isTrue();
    assertThat(plan.updates()).extracting(EndpointSlice::getEndpointsCount).containsExactly(2, 1);
  }

  @Property(tries = 100, seed = "18")
  void syncingOnlyThePodsThatChangedLeavesAWholeSyncNothingToDo(@ForAll Random random) {
    server.clear();
    Map<String, Map.Entry<Group, String>> pods = new TreeMap<>();
    for (int step = 0; step < 25; step++) {
      Set<String> changed = new HashSet<>();
      for (int i = random.nextInt(4); i >= 0; i--) {
        String pod = Character.toString('a' + random.nextInt(20));
        changed.add(pod);
        var state =
            Map.entry(
                random.nextInt(4) == 0 ? OTHER : WEB,
                random.nextBoolean() ? pod : pod.toUpperCase(Locale.ROOT));
        pods.compute(pod, (_, _) -> random.nextInt(4) == 0 ? null : state);
      }
      SlicePlan plan = sync(TEMPLATE, new Batch(false, changed, null), wanted(pods, changed));

      assertThat(plan.tally().endpoints()).isEqualTo(pods.size());
      assertThat(plan.writes()).isLessThanOrEqualTo(2 * changed.size());
      assertThat(server.values()).isNotEmpty().allMatch(slice -> slice.size() <= 4);
      assertThat(sync(TEMPLATE, Batch.WHOLE, wanted(pods, pods.keySet())).writes()).isZero();
    }
  }

  private static Map<Group, List<Endpoint>> wanted(
      Map<String, Map.Entry<Group, String>> pods, Set<String> names) {
    return names.stream()
        .flatMap(name -> Stream.ofNullable(pods.get(name)))
        .collect(
            Collectors.groupingBy(
                Map.Entry::getKey,
                Collectors.mapping(
                    it -> endpoints(it.getValue()).getFirst(), Collectors.toList())));
  }
}
