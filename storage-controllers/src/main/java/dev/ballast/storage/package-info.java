/** Volumes, attachments and device claims. */
@NullMarked
package dev.ballast.storage;

import org.jspecify.annotations.NullMarked;
