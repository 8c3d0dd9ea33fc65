/** Certificates, tokens, roles and quota. */
@NullMarked
package dev.ballast.policy;

import org.jspecify.annotations.NullMarked;
