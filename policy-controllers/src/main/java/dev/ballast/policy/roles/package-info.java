/** Fills aggregated ClusterRoles, such as {@code admin}, {@code edit} and {@code view}. */
@NullMarked
package dev.ballast.policy.roles;

import org.jspecify.annotations.NullMarked;
