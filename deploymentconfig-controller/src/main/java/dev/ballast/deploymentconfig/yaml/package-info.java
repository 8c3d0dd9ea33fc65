/** Edits YAML and JSON text, leaving all that keeps its value as it was written. */
@NullMarked
package dev.ballast.deploymentconfig.yaml;

import org.jspecify.annotations.NullMarked;
