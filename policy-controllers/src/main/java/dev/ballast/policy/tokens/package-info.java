/** Fills the token Secrets of service accounts, and deletes them with their account. */
@NullMarked
package dev.ballast.policy.tokens;

import org.jspecify.annotations.NullMarked;
