/** The workload that an autoscaler scales, and its pods. */
@NullMarked
package dev.ballast.hpa.workload;

import org.jspecify.annotations.NullMarked;
