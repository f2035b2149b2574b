/** All that differs between views on MySQL and on PostgreSQL, apart from their grammar. */
@NullMarked
package dev.sluice.views.dialect;

import org.jspecify.annotations.NullMarked;
