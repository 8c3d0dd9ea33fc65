package dev.ballast.bench;

import static dev.ballast.bench.Rival.OPTIMISING;
import static dev.ballast.bench.Rival.STOCK;
import static dev.ballast.bench.Rival.TUNED;
import static dev.ballast.bench.Rival.UNCACHED;
import static dev.ballast.bench.Rival.UNCOMPACTED;

import java.util.List;
import java.util.Locale;

/** What can be measured. The usual sizes keep a run of them all within an hour on two cores. */
enum Workload {
  WHOLE,
  ROLLOUT,
  SLOW_ROLLOUT,
  TAKEOVER,
  AUTOSCALE,
  FAILOVER,
  JOBS,
  ENDPOINTS,
  SERVICE_SIZE,
  DELETE_DEPLOYMENTS,
  DELETE_NAMESPACE,
  BIND_CLAIMS,
  CLAIMS_AT_REST,
  QUOTA,
  FAILURES,
  GROWTH,
  GROWTH_ONE_NAMESPACE,
  COMPILERS,
  START_UP,
  DAEMONSETS,
  EXPLAIN,
  CHURN,
  MICRO;

  Plan plan() {
    List<Integer> pods = List.of(15_000, 150_000);
    return switch (this) {
      case WHOLE ->
          compared(
              Whole::measure,
              200,
              200,
              List.of(STOCK),
              "A cold start of every controller, on %,d settled applications of 50 pods, as Helm"
                  + " leaves them.");
      case SLOW_ROLLOUT ->
          compared(
              Rollout::slow,
              50,
              100,
              List.of(TUNED),
              "%,d Deployments of 10 pods change image at once, and each new pod takes 10 s to"
                  + " start.");
      case ROLLOUT ->
          compared(
              Rollout::instant,
              50,
              100,
              List.of(TUNED),
              "%,d Deployments of 10 pods, each with a budget, change image at once.");
      case TAKEOVER ->
          compared(
              Handovers::takeover,
              100,
              400,
              List.of(STOCK),
              "A cold start on %,d settled Deployments of 50 pods.");
      case AUTOSCALE ->
          compared(
              Autoscale::measure,
              500,
              1000,
              List.of(TUNED),
              "Load doubles under %,d autoscalers, whose metrics take 250 ms a query.");
      case FAILOVER ->
          compared(
              Handovers::failover,
              5,
              100,
              List.of(STOCK),
              "The leader of two gets SIGTERM, over %,d Deployments of 50 pods.");
      case JOBS ->
          compared(
              Jobs::measure,
              200,
              500,
              List.of(TUNED),
              "%,d Jobs of one pod, and an Indexed Job of as many. Each pod runs for a second.");
      case ENDPOINTS ->
          compared(
              EndpointDelays::measure,
              100,
              200,
              List.of(STOCK, TUNED),
              "%,d Services of 5 pods, and one of them all. Half the pods stop being ready, 50 a"
                  + " second, and come back.");
      case SERVICE_SIZE ->
          new Plan(
              ServiceSize::measure,
              List.of(500, 5_000),
              List.of(500, 5_000),
              List.of(),
              "Ballast with one Service, by number of pods.");
      case DELETE_DEPLOYMENTS ->
          compared(
              Deletions::deployments,
              10,
              100,
              List.of(STOCK),
              "%,d Deployments of 50 pods are deleted at once.");
      case DELETE_NAMESPACE ->
          compared(
              Deletions::namespace,
              1000,
              5000,
              List.of(STOCK),
              "A namespace with %,d ConfigMaps and Secrets is deleted.");
      case BIND_CLAIMS ->
          compared(
              Bindings::binding,
              200,
              500,
              List.of(TUNED),
              "%,d claims are created at once, and bind to as many Available volumes.");
      case CLAIMS_AT_REST ->
          compared(
              Bindings::atRest,
              150,
              5000,
              List.of(TUNED),
              "%,d bound claims are left alone, for 30 s at most.");
      case QUOTA ->
          compared(
              Quotas::measure,
              100,
              100,
              List.of(STOCK, TUNED),
              "Pods under a quota are deleted: five singly, and then %,d one after another.");
      case FAILURES ->
          compared(
              Failures::replay,
              30,
              120,
              List.of(STOCK),
              "Five failures are replayed. Each wait ends after %,d s.");
      case GROWTH ->
          new Plan(
              Growth::spread,
              pods,
              pods,
              List.of(),
              "Ballast by number of pods, with 450 in each namespace.");
      case GROWTH_ONE_NAMESPACE ->
          new Plan(
              Growth::together,
              List.of(1_500, 15_000),
              pods,
              List.of(),
              "Ballast by number of pods, all in one namespace.");
      case COMPILERS ->
          compared(
              Growth::longRun,
              45_000,
              150_000,
              List.of(OPTIMISING),
              "The JVM's two compilers, on %,d pods of which 50 change each second for two"
                  + " minutes.");
      case START_UP ->
          compared(
              Growth::spread,
              15_000,
              150_000,
              List.of(UNCACHED, UNCOMPACTED),
              "The start-up cache and compact object headers, on %,d pods.");
      case DAEMONSETS ->
          new Plan(
              Daemons::measure,
              List.of(500, 5_000),
              List.of(500, 5_000),
              List.of(),
              "Ballast with 20 DaemonSets, by number of nodes.");
      case EXPLAIN ->
          new Plan(
              Explains::measure,
              List.of(2_000),
              List.of(20_000),
              List.of(),
              "The triage of a cluster, by number of pods.");
      case CHURN ->
          new Plan(
              Churn::measure,
              List.of(2),
              List.of(60),
              List.of(),
              "Ballast's live heap while namespaces and nodes come and go, by minutes.");
      case MICRO ->
          new Plan(
              Micro::measure,
              List.of(2),
              List.of(10),
              List.of(),
              "JMH, by seconds of measurement, after as many of warm-up.");
    };
  }

  private static Plan compared(
      Plan.Measurement measurement, int usual, int full, List<Rival> rivals, String description) {
    return new Plan(measurement, List.of(usual), List.of(full), rivals, description);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
