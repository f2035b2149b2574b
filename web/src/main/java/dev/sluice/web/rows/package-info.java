/** Rows as JSON: read from a clean table, and posted to a raw one. */
@NullMarked
package dev.sluice.web.rows;

import org.jspecify.annotations.NullMarked;
