/** Plans views from the plans of the tables that they read. */
@NullMarked
package dev.sluice.planning.view;

import org.jspecify.annotations.NullMarked;
