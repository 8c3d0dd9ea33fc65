/** Keeps the Endpoints object of each Service that has a selector. */
@NullMarked
package dev.ballast.network.endpoints;

import org.jspecify.annotations.NullMarked;
