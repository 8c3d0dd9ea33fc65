/** Keeps claims, volumes and attributes classes while they are in use. */
@NullMarked
package dev.ballast.storage.protection;

import org.jspecify.annotations.NullMarked;
