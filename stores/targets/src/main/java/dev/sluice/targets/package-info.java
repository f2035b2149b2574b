/**
 * The targets that are no tables, behind one interface, and the couriers that bring them their
 * parcels.
 */
@NullMarked
package dev.sluice.targets;

import org.jspecify.annotations.NullMarked;
