/** What the signer, approver and cleaner of CertificateSigningRequests share. */
@NullMarked
package dev.ballast.policy.certificates;

import org.jspecify.annotations.NullMarked;
