package dev.ballast.batch.job;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/**
 * An immutable set of completion indexes. It is held as ranges, as it is written: {@code 0,2-5}.
 */
final class IndexSet {
  static final IndexSet EMPTY = new IndexSet(List.of());

  private static final Pattern RANGE = Pattern.compile("(\\d{1,10})(?:-(\\d{1,10}))?");

  private record Range(int first, int last) {}

  /** In order, with a gap between each two. */
  private final List<Range> ranges;

  private IndexSet(List<Range> ranges) {
    this.ranges = ranges;
  }

  /** The indexes below {@code completions} that the text names. Malformed items are skipped. */
  static IndexSet parse(String text, int completions) {
    if (text.isEmpty()) {
      return EMPTY;
    }
    List<Range> ranges = new ArrayList<>();
    for (String item : text.split(",", -1)) {
      var range = RANGE.matcher(item);
      if (range.matches()) {
        long first = Long.parseLong(range.group(1));
        long last = range.group(2) == null ? first : Long.parseLong(range.group(2));
        if (first <= last && first < completions) {
          ranges.add(new Range((int) first, (int) Math.min(last, completions - 1L)));
        }
      }
    }
    return merged(ranges);
  }

  IndexSet with(Collection<Integer> indexes) {
    if (indexes.isEmpty()) {
      return this;
    }
    List<Range> all = new ArrayList<>(ranges);
    indexes.forEach(index -> all.add(new Range(index, index)));
    return merged(all);
  }

  IndexSet union(IndexSet other) {
    List<Range> all = new ArrayList<>(ranges);
    all.addAll(other.ranges);
    return merged(all);
  }

  boolean contains(int index) {
    var probe = new Range(index, index);
    return Collections.binarySearch(
            ranges, probe, (range, _) -> range.last() < index ? -1 : range.first() > index ? 1 : 0)
        >= 0;
  }

  int size() {
    return ranges.stream().mapToInt(range -> range.last() - range.first() + 1).sum();
  }

  /** How many indexes are in both sets. */
  int shared(IndexSet other) {
    return size() - (union(other).size() - other.size());
  }

  /** The lowest {@code count} indexes below {@code completions} that it lacks. */
  List<Integer> lowestAbsent(int count, int completions) {
    List<Integer> absent = new ArrayList<>();
    int next = 0;
    for (int index = 0; index < completions && absent.size() < count; index++) {
      if (next < ranges.size() && ranges.get(next).first() == index) {
        index = ranges.get(next++).last();
      } else {
        absent.add(index);
      }
    }
    return absent;
  }

  private static IndexSet merged(List<Range> ranges) {
    ranges.sort(Comparator.comparingInt(Range::first));
    List<Range> merged = new ArrayList<>();
    for (Range range : ranges) {
      if (merged.isEmpty() || merged.getLast().last() < range.first() - 1) {
        merged.add(range);
      } else {
        Range before = merged.removeLast();
        merged.add(new Range(before.first(), Math.max(before.last(), range.last())));
      }
    }
    return new IndexSet(merged);
  }

  /** As the status spells it, where two neighbours are {@code 0,1}. */
  @Override
  public String toString() {
    var text = new StringBuilder();
    for (Range range : ranges) {
      text.append(text.isEmpty() ? "" : ",").append(range.first());
      if (range.last() > range.first()) {
        text.append(range.last() - range.first() == 1 ? ',' : '-').append(range.last());
      }
    }
    return text.toString();
  }
}
