/** A compiled view, as the sluice database stores it. */
@NullMarked
package dev.sluice.views.program;

import org.jspecify.annotations.NullMarked;
