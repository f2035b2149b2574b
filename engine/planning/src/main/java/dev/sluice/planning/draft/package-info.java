/** Works out the key and the columns that an entry's rules give. */
@NullMarked
package dev.sluice.planning.draft;

import org.jspecify.annotations.NullMarked;
