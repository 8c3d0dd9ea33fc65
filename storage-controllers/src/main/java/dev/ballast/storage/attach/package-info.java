/** Attaches disks to the nodes of their pods, and detaches them. */
@NullMarked
package dev.ballast.storage.attach;

import org.jspecify.annotations.NullMarked;
