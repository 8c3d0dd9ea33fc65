/** The private keys that sign certificates and tokens. */
@NullMarked
package dev.ballast.policy.keys;

import org.jspecify.annotations.NullMarked;
