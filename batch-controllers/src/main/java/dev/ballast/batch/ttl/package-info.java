/** Deletes finished Jobs whose time to live has run out. */
@NullMarked
package dev.ballast.batch.ttl;

import org.jspecify.annotations.NullMarked;
