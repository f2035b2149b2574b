/** Installs, writes and proves views on the target server. */
@NullMarked
package dev.sluice.views.run;

import org.jspecify.annotations.NullMarked;
