/** Keeps the EndpointSlices of each Service that has a selector. */
@NullMarked
package dev.ballast.network.endpointslice;

import org.jspecify.annotations.NullMarked;
