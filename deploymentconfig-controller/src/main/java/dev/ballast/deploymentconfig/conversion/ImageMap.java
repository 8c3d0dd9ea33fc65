package dev.ballast.deploymentconfig.conversion;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The images that stand for image stream tags. It remembers which were never asked for. */
public final class ImageMap {
  private static final Pattern MAPPING = Pattern.compile("([^\\s=]+)\\s*=\\s*([^\\s=]+)");

  private final Map<String, String> images = new LinkedHashMap<>();
  private final Set<String> unused = new LinkedHashSet<>();

  /** Adds {@code [NAMESPACE/]STREAM:TAG=IMAGE}, or throws {@link IllegalArgumentException}. */
  public void add(String mapping) {
    Matcher parts = MAPPING.matcher(mapping.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException("'%.80s' is not STREAM:TAG=IMAGE".formatted(mapping));
    }
    String tag = ImageTrigger.withTag(parts.group(1));
    String earlier = images.put(tag, parts.group(2));
    if (earlier != null && !earlier.equals(parts.group(2))) {
      throw new IllegalArgumentException(
          "%s is mapped to both %s and %s".formatted(tag, earlier, parts.group(2)));
    }
    unused.add(tag);
  }

  /** The tags that no trigger has named, as after a typing mistake. */
  public List<String> unused() {
    return List.copyOf(unused);
  }

  boolean isEmpty() {
    return images.isEmpty();
  }

  Optional<String> find(String tag) {
    unused.remove(tag);
    return Optional.ofNullable(images.get(tag));
  }
}
