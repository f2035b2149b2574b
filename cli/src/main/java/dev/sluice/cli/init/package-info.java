/** {@code sluice init}: a first pipeline file and its grants, from what a server holds. */
@NullMarked
package dev.sluice.cli.init;

import org.jspecify.annotations.NullMarked;
