/** Turns metrics into a size and a status. */
@NullMarked
package dev.ballast.hpa.scaling;

import org.jspecify.annotations.NullMarked;
