/** Makes the claims of generic ephemeral volumes. */
@NullMarked
package dev.ballast.storage.ephemeral;

import org.jspecify.annotations.NullMarked;
