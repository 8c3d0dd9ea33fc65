/** Retires the generated token Secrets that nothing uses. */
@NullMarked
package dev.ballast.policy.tokens.legacy;

import org.jspecify.annotations.NullMarked;
