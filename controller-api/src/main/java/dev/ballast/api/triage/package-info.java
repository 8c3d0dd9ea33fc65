/**
 * Finds what is unhealthy, and follows it from workload to pod, container, event, claim and node.
 */
@NullMarked
package dev.ballast.api.triage;

import org.jspecify.annotations.NullMarked;
