/** Issues the certificates of approved requests. */
@NullMarked
package dev.ballast.policy.certificates.signer;

import org.jspecify.annotations.NullMarked;
