/**
 * Type-checks ValidatingAdmissionPolicies. The result is advice: the server enforces them without
 * it.
 */
@NullMarked
package dev.ballast.policy.admission;

import org.jspecify.annotations.NullMarked;
