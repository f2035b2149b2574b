/**
 * What leaves Sluice for a target that is no table: exact changes to clean rows, in numbered
 * parcels.
 */
@NullMarked
package dev.sluice.core.delivery;

import org.jspecify.annotations.NullMarked;
