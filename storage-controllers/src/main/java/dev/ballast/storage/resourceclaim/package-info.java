/** Makes, reserves and releases pods' device claims. */
@NullMarked
package dev.ballast.storage.resourceclaim;

import org.jspecify.annotations.NullMarked;
