/** Finds, reads and rewrites a repository's manifests. */
@NullMarked
package dev.ballast.deploymentconfig.files;

import org.jspecify.annotations.NullMarked;
