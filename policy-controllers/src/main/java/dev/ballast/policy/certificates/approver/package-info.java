/** Approves kubelets' client certificates. */
@NullMarked
package dev.ballast.policy.certificates.approver;

import org.jspecify.annotations.NullMarked;
