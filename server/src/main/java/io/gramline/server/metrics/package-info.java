/** What a server tells Prometheus about itself. */
@NullMarked
package io.gramline.server.metrics;

import org.jspecify.annotations.NullMarked;
