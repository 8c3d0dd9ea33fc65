/** Counts what each ResourceQuota limits. */
@NullMarked
package dev.ballast.policy.quota;

import org.jspecify.annotations.NullMarked;
