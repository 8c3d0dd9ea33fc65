/** Copies hand-written Endpoints into EndpointSlices, which are all that kube-proxy reads. */
@NullMarked
package dev.ballast.network.mirroring;

import org.jspecify.annotations.NullMarked;
