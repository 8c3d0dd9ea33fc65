/** Services and the pods behind them, as the controllers of slices and Endpoints both see them. */
@NullMarked
package dev.ballast.network.service;

import org.jspecify.annotations.NullMarked;
