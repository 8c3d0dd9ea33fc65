/** Hands growing claims to their CSI resizer. */
@NullMarked
package dev.ballast.storage.expand;

import org.jspecify.annotations.NullMarked;
