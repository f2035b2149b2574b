/** Who may ask: the token, and the checks that keep other web sites out. */
@NullMarked
package dev.sluice.web.access;

import org.jspecify.annotations.NullMarked;
