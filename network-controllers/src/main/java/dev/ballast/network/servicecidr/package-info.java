/** Keeps a ServiceCIDR for as long as Services have addresses from it. */
@NullMarked
package dev.ballast.network.servicecidr;

import org.jspecify.annotations.NullMarked;
