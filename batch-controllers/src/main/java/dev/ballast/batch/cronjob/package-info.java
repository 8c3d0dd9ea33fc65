/** The CronJob controller, and the grammar of its schedules. */
@NullMarked
package dev.ballast.batch.cronjob;

import org.jspecify.annotations.NullMarked;
