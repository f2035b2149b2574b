/**
 * The user's own functions: finding them in jars, noting them in a plan, and calling them from a
 * rule.
 */
@NullMarked
package dev.sluice.rules.user;

import org.jspecify.annotations.NullMarked;
