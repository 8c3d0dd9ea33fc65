/** Packs endpoints into EndpointSlices and writes them, for Services and for mirrors alike. */
@NullMarked
package dev.ballast.network.slices;

import org.jspecify.annotations.NullMarked;
