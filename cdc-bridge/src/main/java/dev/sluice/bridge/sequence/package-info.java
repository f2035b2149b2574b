/** The one sequencer: everything that changes a target is put in order and published here. */
@NullMarked
package dev.sluice.bridge.sequence;

import org.jspecify.annotations.NullMarked;
