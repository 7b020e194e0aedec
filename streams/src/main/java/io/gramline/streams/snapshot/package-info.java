/** Follows the snapshots topic and holds the models that are served. */
@NullMarked
package io.gramline.streams.snapshot;

import org.jspecify.annotations.NullMarked;
