/** The cleaning rules as a Kafka Connect plugin. It runs inside the worker. */
@NullMarked
package dev.sluice.benchmark.transform;

import org.jspecify.annotations.NullMarked;
