/** IP addresses and ranges, as Kubernetes spells them. */
@NullMarked
package dev.ballast.support.net;

import org.jspecify.annotations.NullMarked;
