package dev.ballast.hpa.metrics;

import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscalerSpec;
import io.kubernetes.client.proto.V2Autoscaling.MetricIdentifier;
import io.kubernetes.client.proto.V2Autoscaling.MetricSpec;
import io.kubernetes.client.proto.V2Autoscaling.MetricStatus;
import io.kubernetes.client.proto.V2Autoscaling.MetricTarget;
import io.kubernetes.client.proto.V2Autoscaling.MetricValueStatus;
import java.util.List;

/**
 * One entry of an autoscaler's {@code metrics}, with the differences between the sources evened
 * out.
 */
public record Metric(MetricSpec spec) {
  /** Where a metric comes from. */
  enum Source {
    RESOURCE,
    CONTAINER_RESOURCE,
    PODS,
    OBJECT,
    EXTERNAL,
    /** A newer server's. */
    UNKNOWN
  }

  public static List<Metric> of(HorizontalPodAutoscalerSpec spec) {
    return spec.getMetricsList().stream().map(Metric::new).toList();
  }

  Source source() {
    return switch (spec.getType()) {
      case "Resource" -> Source.RESOURCE;
      case "ContainerResource" -> Source.CONTAINER_RESOURCE;
      case "Pods" -> Source.PODS;
      case "Object" -> Source.OBJECT;
      case "External" -> Source.EXTERNAL;
      default -> Source.UNKNOWN;
    };
  }

  public boolean isResource() {
    return source() == Source.RESOURCE || source() == Source.CONTAINER_RESOURCE;
  }

  public boolean isPerPod() {
    return isResource() || source() == Source.PODS;
  }

  /** The resource, or the metric's name. */
  public String name() {
    return switch (source()) {
      case RESOURCE -> spec.getResource().getName();
      case CONTAINER_RESOURCE -> spec.getContainerResource().getName();
      default -> identifier().getName();
    };
  }

  /** The one container that is measured; empty for the whole pod. */
  public String container() {
    return spec.getContainerResource().getContainer();
  }

  MetricIdentifier identifier() {
    return switch (source()) {
      case PODS -> spec.getPods().getMetric();
      case OBJECT -> spec.getObject().getMetric();
      default -> spec.getExternal().getMetric();
    };
  }

  public MetricTarget target() {
    return switch (source()) {
      case RESOURCE -> spec.getResource().getTarget();
      case CONTAINER_RESOURCE -> spec.getContainerResource().getTarget();
      case PODS -> spec.getPods().getTarget();
      case OBJECT -> spec.getObject().getTarget();
      case EXTERNAL, UNKNOWN -> spec.getExternal().getTarget();
    };
  }

  /** Whether the target is a percentage of requests. The server does not hold it to its type. */
  public boolean isUtilization() {
    return isResource() && !target().hasAverageValue();
  }

  /** Whether the target is for the value as a whole, and not for each pod's share. */
  public boolean isTotal() {
    return !isPerPod()
        && target().hasValue()
        && !(target().hasAverageValue() && target().getType().equals("AverageValue"));
  }

  /** The target: a percentage, or thousandths. */
  public long goal() {
    long goal =
        isUtilization()
            ? target().getAverageUtilization()
            : Quantities.millis(isTotal() ? target().getValue() : target().getAverageValue());
    if (goal <= 0) {
      throw new MetricException("its target is not positive");
    }
    return goal;
  }

  /** The reason of the condition and the event when it cannot be read. */
  public String failureReason() {
    return source() == Source.UNKNOWN
        ? "InvalidMetricSourceType"
        : "FailedGet" + spec.getType() + "Metric";
  }

  public MetricStatus status(MetricValueStatus current) {
    var status = MetricStatus.newBuilder().setType(spec.getType());
    switch (source()) {
      case RESOURCE -> status.getResourceBuilder().setName(name()).setCurrent(current);
      case CONTAINER_RESOURCE ->
          status
              .getContainerResourceBuilder()
              .setName(name())
              .setContainer(container())
              .setCurrent(current);
      case PODS -> status.getPodsBuilder().setMetric(identifier()).setCurrent(current);
      case OBJECT ->
          status
              .getObjectBuilder()
              .setMetric(identifier())
              .setDescribedObject(spec.getObject().getDescribedObject())
              .setCurrent(current);
      case EXTERNAL, UNKNOWN ->
          status.getExternalBuilder().setMetric(identifier()).setCurrent(current);
    }
    return status.build();
  }

  /** The value in an entry of {@code currentMetrics}; it has no fields if the metric failed. */
  public static MetricValueStatus valueIn(MetricStatus status) {
    return switch (status.getType()) {
      case "Resource" -> status.getResource().getCurrent();
      case "ContainerResource" -> status.getContainerResource().getCurrent();
      case "Pods" -> status.getPods().getCurrent();
      case "Object" -> status.getObject().getCurrent();
      default -> status.getExternal().getCurrent();
    };
  }

  @Override
  public String toString() {
    String measure =
        isUtilization() ? " resource utilization (percentage of request)" : " resource";
    var object = spec.getObject().getDescribedObject();
    return switch (source()) {
      case RESOURCE -> name() + measure;
      case CONTAINER_RESOURCE -> name() + measure + " of container " + container();
      case PODS -> "pods metric " + name();
      case OBJECT -> "metric " + name() + " of " + object.getKind() + "/" + object.getName();
      case EXTERNAL -> "external metric " + name();
      case UNKNOWN -> "metric of type " + spec.getType();
    };
  }
}
