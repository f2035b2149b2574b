/** {@code sluice demo}: the example of {@code sql/}, running on a private database. */
@NullMarked
package dev.sluice.cli.demo;

import org.jspecify.annotations.NullMarked;
