/** A table's rules for the editor: drafts, their preview, and their YAML. */
@NullMarked
package dev.sluice.web.rules;

import org.jspecify.annotations.NullMarked;
