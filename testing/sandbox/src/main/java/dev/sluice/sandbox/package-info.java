/** A throwaway MariaDB or MySQL server on loopback, for the demo and the tests. */
@NullMarked
package dev.sluice.sandbox;

import org.jspecify.annotations.NullMarked;
