/**
 * Text by code point: slicing, LIKE and regular expressions. Matching takes time linear in the text
 * for a given pattern.
 */
@NullMarked
package dev.sluice.rules.text;

import org.jspecify.annotations.NullMarked;
