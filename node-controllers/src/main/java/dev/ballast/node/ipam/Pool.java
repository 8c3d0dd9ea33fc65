package dev.ballast.node.ipam;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.ballast.support.net.Cidr;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/**
 * One range of {@code --cluster-cidr}, cut into numbered blocks.
 *
 * @param mask that of a block
 */
record Pool(Cidr range, int mask) {
  long size() {
    return 1L << (mask - range.prefix());
  }

  Cidr block(long number) {
    return new Cidr(
        range.width(),
        range.first().add(BigInteger.valueOf(number).shiftLeft(range.width() - mask)),
        mask);
  }

  /** The numbers of the blocks that overlap none of these ranges, whatever their sizes. */
  RangeSet<Long> free(List<Cidr> taken) {
    RangeSet<Long> free = TreeRangeSet.create(List.of(Range.closedOpen(0L, size())));
    for (Cidr cidr : taken) {
      if (cidr.overlaps(range)) {
        free.remove(
            Range.closedOpen(
                numberOf(cidr.first().max(range.first())),
                numberOf(cidr.last().min(range.last())) + 1));
      }
    }
    return free;
  }

  /** The first free block at or after {@code from}, going round. */
  Optional<Long> next(List<Cidr> taken, long from) {
    RangeSet<Long> free = free(taken);
    RangeSet<Long> onward = free.subRangeSet(Range.atLeast(from));
    return (onward.isEmpty() ? free : onward)
        .asRanges().stream().findFirst().map(Range::lowerEndpoint);
  }

  /** The part of its blocks that is taken. */
  double usage(List<Cidr> taken) {
    long free =
        free(taken).asRanges().stream()
            .mapToLong(it -> it.upperEndpoint() - it.lowerEndpoint())
            .sum();
    return (double) (size() - free) / size();
  }

  private long numberOf(BigInteger address) {
    return address.subtract(range.first()).shiftRight(range.width() - mask).longValueExact();
  }
}
