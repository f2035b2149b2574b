/** Elasticsearch and OpenSearch as a sink, over the HTTP API that they share. */
@NullMarked
package dev.sluice.elasticsearch;

import org.jspecify.annotations.NullMarked;
