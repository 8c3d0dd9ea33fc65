/** {@code ballast preflight}: whether Ballast may be started on a cluster. It only reads. */
@NullMarked
package dev.ballast.assembly.preflight;

import org.jspecify.annotations.NullMarked;
