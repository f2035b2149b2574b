/** Whether the tables are right: status, health, metrics, rejects, explain, verify and pause. */
@NullMarked
package dev.sluice.web.watch;

import org.jspecify.annotations.NullMarked;
