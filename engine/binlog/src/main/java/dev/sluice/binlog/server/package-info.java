/**
 * The Canal server of bin/startup.sh: Canal's sessions, store and protocol around Sluice's parser.
 */
@NullMarked
package dev.sluice.binlog.server;

import org.jspecify.annotations.NullMarked;
