/** What all routes share: errors, JSON, request limits and connections to the databases. */
@NullMarked
package dev.sluice.web.api;

import org.jspecify.annotations.NullMarked;
