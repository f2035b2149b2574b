/** Feeds that read from a Canal server through canal.client, be it Sluice's or a stock one. */
@NullMarked
package dev.sluice.binlog.client;

import org.jspecify.annotations.NullMarked;
