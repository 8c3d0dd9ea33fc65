package dev.ballast.support;

import java.util.List;

/**
 * A set's revisions.
 *
 * @param latest the one that its template is in now
 * @param older the others, oldest first
 * @param synonyms those of the others that mean the same as {@code latest}
 * @param collisionCount what belongs in the set's status
 */
public record History(
    Revision latest, List<Revision> older, List<Revision> synonyms, int collisionCount) {
  /** The revision of this name, or else the latest. */
  public Revision namedOrLatest(String name) {
    return older.stream().filter(it -> it.name().equals(name)).findFirst().orElse(latest);
  }
}
