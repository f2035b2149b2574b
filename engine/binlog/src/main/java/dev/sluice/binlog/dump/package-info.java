/** Reads the source's binlog as a replica does, through Canal's driver, on a thread of its own. */
@NullMarked
package dev.sluice.binlog.dump;

import org.jspecify.annotations.NullMarked;
