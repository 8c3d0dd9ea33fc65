package dev.ballast.assembly.preflight;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Whether Ballast supports the server's release. */
final class VersionCheck {
  private static final String CHECK = "version";
  private static final Pattern RELEASE = Pattern.compile("v1\\.(\\d{1,4})\\b.*");

  /** The first with aggregated discovery. */
  private static final int OLDEST_POSSIBLE = 30;

  private static final int OLDEST_TESTED = 32;
  private static final int NEWEST = 34;

  private VersionCheck() {}

  /** Upstream lets a controller-manager be one release behind the API server, and no more. */
  static Finding of(String gitVersion) {
    Matcher release = RELEASE.matcher(gitVersion);
    int minor = release.matches() ? Integer.parseInt(release.group(1)) : 0;
    String is = "The server is Kubernetes " + gitVersion;
    String supported = "%s, and Ballast supports 1.%d to 1.%d".formatted(is, OLDEST_TESTED, NEWEST);
    if (minor < OLDEST_POSSIBLE || minor > NEWEST + 1) {
      return Finding.blocker(CHECK, supported);
    }
    return minor < OLDEST_TESTED || minor > NEWEST
        ? Finding.warning(CHECK, supported)
        : Finding.ok(CHECK, is);
  }
}
