/** MySQL and MariaDB as the target. */
@NullMarked
package dev.sluice.database.mysql;

import org.jspecify.annotations.NullMarked;
