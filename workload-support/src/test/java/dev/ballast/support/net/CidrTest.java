package dev.ballast.support.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CidrTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          10.244.3.7/16      | 10.244.0.0/16
          010.001.0.0/16     | 10.1.0.0/16
          0.0.0.0/0          | 0.0.0.0/0
          FD00:0244:0:1::9/64 | fd00:244:0:1::/64
          ::/0               | ::/0
          """)
  void aRangeIsMaskedAndSpeltOneWay(String text, String canonical) {
    assertThat(Cidr.parse(text)).hasToString(canonical);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "10.244.0.0",
        "10.244/16",
        "10.0.0.0/33",
        "10.0.0.0/-1",
        "localhost/8",
        "a.b.c.d/8",
        "::/129"
      })
  void whatIsNoRangeIsRefusedByName(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Cidr.parse(text))
        .withMessageStartingWith("'" + text + "' is not a range");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          10.0.0.0/16 | 10.0.255.0/24 | true
          10.0.0.0/24 | 10.0.1.0/24   | false
          0.0.0.0/0   | ::/0          | false
          """)
  void rangesOverlapOnlyWithinAFamily(String one, String other, boolean overlap) {
    assertThat(Cidr.parse(one).overlaps(Cidr.parse(other))).isEqualTo(overlap);
    assertThat(Cidr.parse(other).overlaps(Cidr.parse(one))).isEqualTo(overlap);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2001:DB8:0:0:1:0:0:1 | 2001:db8::1:0:0:1 | IPv6
          ::ffff:192.0.2.1     | 192.0.2.1         | IPv4
          192.000.002.010      | 192.0.2.10        | IPv4
          """)
  void anAddressHasOneSpellingAndOneFamily(String text, String canonical, String family) {
    assertThat(IpAddresses.canonical(text)).isEqualTo(canonical);
    assertThat(IpAddresses.family(text)).isEqualTo(family);
  }
}
