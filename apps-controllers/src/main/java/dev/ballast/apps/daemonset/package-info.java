/** DaemonSets: one pod for each node that fits. */
@NullMarked
package dev.ballast.apps.daemonset;

import org.jspecify.annotations.NullMarked;
