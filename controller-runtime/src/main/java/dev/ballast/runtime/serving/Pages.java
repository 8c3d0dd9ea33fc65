package dev.ballast.runtime.serving;

import dev.ballast.api.object.Json;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.function.Supplier;

/**
 * What the endpoints show.
 *
 * @param health for the probes
 * @param metrics for {@code /metrics}
 * @param configuration for {@code /configz}
 */
public record Pages(Health health, PrometheusRegistry metrics, Supplier<Json> configuration) {}
