/** Topics of plain JSON as sources. Their messages are published into the lanes as rows. */
@NullMarked
package dev.sluice.bridge.jsontopic;

import org.jspecify.annotations.NullMarked;
