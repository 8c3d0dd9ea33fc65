/** Reads the resource, custom and external metrics APIs. */
@NullMarked
package dev.ballast.hpa.metrics;

import org.jspecify.annotations.NullMarked;
