/** Deletes expired bootstrap tokens. */
@NullMarked
package dev.ballast.policy.bootstrap.cleaner;

import org.jspecify.annotations.NullMarked;
