/** What Sluice asks the source server about its binlog and its commits. */
@NullMarked
package dev.sluice.database.source;

import org.jspecify.annotations.NullMarked;
