/** Signs {@code cluster-info} with bootstrap tokens. */
@NullMarked
package dev.ballast.policy.bootstrap.signer;

import org.jspecify.annotations.NullMarked;
