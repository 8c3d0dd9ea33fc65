/** What the two controllers of bootstrap tokens share. */
@NullMarked
package dev.ballast.policy.bootstrap;

import org.jspecify.annotations.NullMarked;
