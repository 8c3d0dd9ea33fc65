/** StatefulSets and DaemonSets. */
@NullMarked
package dev.ballast.apps;

import org.jspecify.annotations.NullMarked;
