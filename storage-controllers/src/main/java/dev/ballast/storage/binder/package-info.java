/** Binds claims to volumes, orders new volumes, and releases old ones. */
@NullMarked
package dev.ballast.storage.binder;

import org.jspecify.annotations.NullMarked;
