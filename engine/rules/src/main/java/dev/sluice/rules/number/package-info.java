/**
 * Numbers as the servers read, print and carry them. Exact ones are {@code Long}, {@code
 * BigInteger} or {@code BigDecimal}.
 */
@NullMarked
package dev.sluice.rules.number;

import org.jspecify.annotations.NullMarked;
