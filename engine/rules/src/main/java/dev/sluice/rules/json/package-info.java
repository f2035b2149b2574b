/**
 * JSON as each server reads and prints it. MariaDB keeps a document's spelling and reads only as
 * far as it must, so a parser that normalises or rejects a whole document would not do.
 */
@NullMarked
package dev.sluice.rules.json;

import org.jspecify.annotations.NullMarked;
