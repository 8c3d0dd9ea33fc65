/** Which controllers run in Ballast, and which are left to the stock manager. */
@NullMarked
package dev.ballast.assembly.selection;

import org.jspecify.annotations.NullMarked;
