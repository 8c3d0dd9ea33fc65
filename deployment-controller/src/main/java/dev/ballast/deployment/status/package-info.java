/** A Deployment's counts and conditions. */
@NullMarked
package dev.ballast.deployment.status;

import org.jspecify.annotations.NullMarked;
