/** The Job controller. {@link dev.ballast.batch.job.JobReconciler} tells how pods are counted. */
@NullMarked
package dev.ballast.batch.job;

import org.jspecify.annotations.NullMarked;
