package dev.ballast.apps.daemonset;

import dev.ballast.api.workload.Bounds;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The next step of a DaemonSet's rollout.
 *
 * @param create the nodes that get a new pod beside their old one
 * @param delete the old pods that go
 */
record RollingUpdate(List<String> create, List<DaemonPod> delete) {
  private static final Stage[] DOWN = {
    Stage.EMPTY, Stage.STARTING, Stage.SURGING, Stage.OLD_UNREADY
  };

  /** Takes at most {@code creates} and {@code deletes} of what the bounds allow. */
  static RollingUpdate next(NodeLedger ledger, int creates, int deletes) {
    if (!ledger.set().rolls() || !ledger.isTidy()) {
      return new RollingUpdate(List.of(), List.of());
    }
    Bounds bounds = ledger.set().bounds(ledger.counts().desired());
    List<String> create = new ArrayList<>();
    List<String> vacate = new ArrayList<>();
    if (bounds.surge() > 0) {
      take(create, creates, ledger.desired(Stage.OLD_UNREADY), creates);
      take(create, creates, ledger.desired(Stage.OLD_YOUNG), creates);
      take(
          create,
          creates,
          ledger.desired(Stage.OLD_AVAILABLE),
          bounds.surge() - ledger.count(Stage.SURGING));
      // When the pods move from 3 nodes to 3 others, an old one goes once a fourth is available.
      int spare = ledger.serving() - ledger.counts().desired();
      take(vacate, deletes, ledger.undesired(Stage.OLD_UNREADY), deletes);
      take(vacate, deletes, ledger.undesired(Stage.OLD_YOUNG), spare < 0 ? 0 : deletes);
      take(vacate, deletes, ledger.undesired(Stage.OLD_AVAILABLE), spare);
    } else {
      // Of 4 young pods with a bound of 2, two go. They serve, so they are not free to take, and
      // they are not available, so no available pod goes while they use up the bound.
      int room = bounds.unavailable() - ledger.count(DOWN);
      takeAny(vacate, deletes, ledger, Stage.OLD_UNREADY, deletes);
      takeAny(vacate, deletes, ledger, Stage.OLD_YOUNG, room);
      takeAny(vacate, deletes, ledger, Stage.OLD_AVAILABLE, room - ledger.count(Stage.OLD_YOUNG));
    }
    return new RollingUpdate(
        create, vacate.stream().map(node -> ledger.state(node).pod()).toList());
  }

  /** Whether outdated pods are left that the strategy is to replace. */
  static boolean isUnfinished(NodeLedger ledger) {
    NodeState.Counts counts = ledger.counts();
    return ledger.set().rolls()
        && (ledger.count(Stage.OLD_YOUNG, Stage.OLD_AVAILABLE) > 0
            || counts.updated() < counts.current());
  }

  /** The nodes that an unfinished rollout waits for. */
  static List<String> holders(NodeLedger ledger) {
    if (!isUnfinished(ledger)) {
      return List.of();
    }
    return (ledger.set().surges() ? Stream.of(Stage.SURGING) : Stream.of(DOWN))
        .flatMap(stage ->
            Stream.concat(ledger.desired(stage).stream(), ledger.undesired(stage).stream()))
        .toList();
  }

  /**
   * A misscheduled pod never comes back, so those go last, when the new template has proved good.
   */
  private static void takeAny(
      List<String> taken, int limit, NodeLedger ledger, Stage stage, int count) {
    take(taken, limit, ledger.desired(stage), count);
    take(taken, limit, ledger.undesired(stage), count - ledger.desired(stage).size());
  }

  private static void take(List<String> taken, int limit, Set<String> nodes, int count) {
    nodes.stream().limit(Math.max(0, Math.min(count, limit - taken.size()))).forEach(taken::add);
  }
}
