/** The HTTP server of a running pipeline: its socket, its routes and the dashboard's files. */
@NullMarked
package dev.sluice.web;

import org.jspecify.annotations.NullMarked;
