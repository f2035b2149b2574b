/** The work that runs beside the binlog: planning, copying, reconciling, auditing and watching. */
@NullMarked
package dev.sluice.bridge.work;

import org.jspecify.annotations.NullMarked;
