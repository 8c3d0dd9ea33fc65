/** What several controllers need. Each bundle embeds its own copy, so this is no public API. */
@NullMarked
package dev.ballast.support;

import org.jspecify.annotations.NullMarked;
