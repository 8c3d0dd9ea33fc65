/** What several storage controllers need. */
@NullMarked
package dev.ballast.storage.shared;

import org.jspecify.annotations.NullMarked;
