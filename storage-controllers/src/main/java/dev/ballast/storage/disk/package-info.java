/** Names the disk behind a volume, as the kubelet does. */
@NullMarked
package dev.ballast.storage.disk;

import org.jspecify.annotations.NullMarked;
