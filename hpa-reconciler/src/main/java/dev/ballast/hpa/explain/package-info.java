/** What {@code ballast explain} says of an autoscaler. */
@NullMarked
package dev.ballast.hpa.explain;

import org.jspecify.annotations.NullMarked;
