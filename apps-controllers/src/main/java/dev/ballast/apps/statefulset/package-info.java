/** StatefulSets: one pod for each ordinal, with claims that outlive it. */
@NullMarked
package dev.ballast.apps.statefulset;

import org.jspecify.annotations.NullMarked;
