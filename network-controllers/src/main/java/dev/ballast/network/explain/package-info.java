/** Says why a Service sends traffic where it does. */
@NullMarked
package dev.ballast.network.explain;

import org.jspecify.annotations.NullMarked;
