package dev.ballast.hpa.metrics;

/** A metric gave no usable value. The message goes into the autoscaler's condition. */
public final class MetricException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public MetricException(String cause) {
    super(cause, null, false, false);
  }
}
