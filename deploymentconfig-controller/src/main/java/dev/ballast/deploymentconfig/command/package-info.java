/** The subcommands of {@code ballast dc}. */
@NullMarked
package dev.ballast.deploymentconfig.command;

import org.jspecify.annotations.NullMarked;
