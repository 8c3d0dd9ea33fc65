package dev.ballast.node.ipam;

import static dev.ballast.node.Samples.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.ballast.api.Flag;
import dev.ballast.api.Flags;
import dev.ballast.node.model.NodeView;
import dev.ballast.support.net.Cidr;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllocatorTest {
  private final Map<String, NodeView> cached = new HashMap<>();

  private static AddressPlan plan(String line) {
    Map<String, String> given = new HashMap<>();
    Stream.of(line.split(" ")).map(it -> it.split("=", 2)).forEach(it -> given.put(it[0], it[1]));
    return AddressPlan.of(
        new Flags() {
          @Override
          public <T> T get(Flag<T> flag) {
            return flag.parser().apply(given.getOrDefault(flag.name(), flag.fallback()));
          }
        });
  }

  private Allocator allocator(String flags) {
    return new Allocator(plan(flags), () -> List.copyOf(cached.values()));
  }

  private NodeView add(String name, String range) {
    cached.put(name, node(name, "True", range.isEmpty() ? "" : "spec {podCIDRs: '" + range + "'}"));
    return cached.get(name);
  }

  private String offer(Allocator allocator, String name) {
    return allocator.offer(add(name, "")).orElse(List.of()).stream()
        .map(Cidr::toString)
        .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cluster-cidr=10.0.0.0/22                                      | ''            | 10.0.0.0/24
          cluster-cidr=10.0.0.0/22                                      | 10.0.0.128/25 | 10.0.1.0/24
          cluster-cidr=10.0.0.0/22                                      | 10.0.0.0/23   | 10.0.2.0/24
          cluster-cidr=10.0.0.0/22                                      | 10.0.0.0/8    | ''
          cluster-cidr=10.0.0.0/22                                      | 192.0.2.0/24  | 10.0.0.0/24
          cluster-cidr=10.0.0.0/22 service-cluster-ip-range=10.0.0.0/23 | ''            | 10.0.2.0/24
          cluster-cidr=0.0.0.0/0 node-cidr-mask-size=32                 | 0.0.0.0/1     | 128.0.0.0/32
          cluster-cidr=fd00::/56,10.0.0.0/16 node-cidr-mask-size-ipv4=26 | fd00::/64    | fd00:0:0:1::/64 10.0.0.0/26
          cluster-cidr=fd00::/56,10.0.0.0/24                            | 10.0.0.0/24   | ''
          """)
  void aBlockIsFreeOnlyIfNothingOverlapsIt(String flags, String existing, String offered) {
    add("old", existing);

    assertThat(offer(allocator(flags), "new")).isEqualTo(offered);
  }

  @Test
  void aSharedBlockIsFreeOnlyWhenBothNodesHaveGone() {
    Allocator allocator = allocator("cluster-cidr=10.0.0.0/24");
    add("a", "10.0.0.0/25");
    add("b", "10.0.0.128/25");

    cached.remove("a");
    assertThat(offer(allocator, "new")).isEmpty();
    cached.remove("b");
    assertThat(offer(allocator, "new")).isEqualTo("10.0.0.0/24");
  }

  @Test
  void anOfferStandsUntilItsNodeGoesAndAFreedBlockIsReusedLast() {
    Allocator allocator = allocator("cluster-cidr=10.0.0.0/23");
    assertThat(List.of(offer(allocator, "a"), offer(allocator, "a"))).containsOnly("10.0.0.0/24");

    cached.remove("a");

    assertThat(List.of(offer(allocator, "b"), offer(allocator, "c"), offer(allocator, "d")))
        .containsExactly("10.0.1.0/24", "10.0.0.0/24", "");
  }

  @Test
  void anOfferIsNotRepeatedOnceAnotherNodeWasCreatedWithItsBlock() {
    Allocator allocator = allocator("cluster-cidr=10.0.0.0/23");
    add("own", offer(allocator, "a"));

    assertThat(offer(allocator, "a")).isEqualTo("10.0.1.0/24");
  }

  @Property(tries = 200, seed = "18")
  void noTwoNodesGetOneRangeHoweverLateWritesLandOrShow(@ForAll Random random) {
    cached.clear();
    Allocator allocator = allocator("cluster-cidr=10.0.0.0/22");
    Map<String, String> sent = new HashMap<>();
    for (int step = 0; step < 60; step++) {
      String name = "node-" + random.nextInt(7);
      switch (random.nextInt(4)) {
        case 0 -> {
          cached.remove(name);
          sent.remove(name);
          // A node that comes back has a new UID, which here is a look while it is gone.
          allocator.taken();
        }
        case 1 -> Optional.ofNullable(sent.get(name)).ifPresent(range -> add(name, range));
        default -> {
          if (!cached.containsKey(name) || cached.get(name).podCidrs().isEmpty()) {
            String range = offer(allocator, name);
            if (!range.isEmpty()) {
              assertThat(sent.put(name, range)).isIn(null, range);
            }
          }
        }
      }
      assertThat(sent.values()).doesNotHaveDuplicates();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cluster-cidr=                                                     | needs --cluster-cidr
          cluster-cidr=10.0.0.0                                             | --cluster-cidr: '10.0.0.0' is not a range
          cluster-cidr=10.0.0.0/16,10.1.0.0/16                              | at most one IPv4 and one IPv6
          cluster-cidr=10.0.0.0/25                                          | the node mask /24 does not fit
          cluster-cidr=fd00::/47                                            | from 47 to 63
          cluster-cidr=10.0.0.0/16 node-cidr-mask-size=33                   | from 16 to 32
          cluster-cidr=10.0.0.0/16,fd00::/56 node-cidr-mask-size=24         | cannot serve two families
          cluster-cidr=10.0.0.0/16 node-cidr-mask-size-ipv6=64              | no range of that family
          cluster-cidr=10.0.0.0/16 node-cidr-mask-size=24 node-cidr-mask-size-ipv4=24 | cannot both be set
          cluster-cidr=10.0.0.0/16 cidr-allocator-type=CloudAllocator       | must be RangeAllocator
          """)
  void flagsThatCannotWorkAreRefusedWithTheCause(String flags, String cause) {
    assertThatIllegalArgumentException().isThrownBy(() -> plan(flags)).withMessageContaining(cause);
  }

  @Test
  void aRangeOutsideTheClustersOrOfAFamilyThatItLacksIsAStray() {
    AddressPlan plan = plan("cluster-cidr=10.0.0.0/16");

    assertThat(plan.stray(List.of("10.0.3.0/25"))).isEmpty();
    assertThat(plan.stray(List.of("10.1.0.0/24"))).contains("10.1.0.0/24");
    assertThat(plan.stray(List.of("10.0.3.0/24", "fd00::/64"))).contains("fd00::/64");
    assertThat(plan.pools().getFirst().usage(List.of(Cidr.parse("10.0.0.0/18")))).isEqualTo(0.25);
  }
}
