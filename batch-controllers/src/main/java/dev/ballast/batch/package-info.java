/** Jobs, CronJobs and their time to live. */
@NullMarked
package dev.ballast.batch;

import org.jspecify.annotations.NullMarked;
