/** Deletes old requests. */
@NullMarked
package dev.ballast.policy.certificates.cleaner;

import org.jspecify.annotations.NullMarked;
