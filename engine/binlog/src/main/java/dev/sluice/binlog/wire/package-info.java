/** What a bridge and Sluice's Canal server tell each other inside Canal's own protocol. */
@NullMarked
package dev.sluice.binlog.wire;

import org.jspecify.annotations.NullMarked;
