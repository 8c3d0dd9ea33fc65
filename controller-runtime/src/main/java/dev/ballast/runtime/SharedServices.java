package dev.ballast.runtime;

import dev.ballast.api.client.Discovery;
import dev.ballast.runtime.cache.SharedCaches;
import dev.ballast.runtime.metrics.QueueMetrics;
import dev.ballast.runtime.metrics.WriteMetrics;
import dev.ballast.runtime.write.RepeatableCreates;
import dev.ballast.runtime.write.StatusRateLimiter;
import dev.ballast.runtime.write.WritePath;
import io.prometheus.metrics.model.registry.PrometheusRegistry;

/**
 * What all controllers share and every term outlives: the parts that a {@link ControllerTerm} is
 * made of.
 */
record SharedServices(
    Identities identities,
    SharedCaches caches,
    WritePath writePath,
    RepeatableCreates creates,
    StatusRateLimiter statusRate,
    Discovery discovery,
    AdmissionRetries admissionRetries,
    ControllerClock clock,
    PrometheusRegistry registry,
    QueueMetrics queueMetrics,
    WriteMetrics writeMetrics) {}
