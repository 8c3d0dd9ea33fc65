/** EndpointSlices, Endpoints and ServiceCIDRs. */
@NullMarked
package dev.ballast.network;

import org.jspecify.annotations.NullMarked;
