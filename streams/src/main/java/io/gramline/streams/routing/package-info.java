/** Reads source records and sends each to the learner partition of its model and key. */
@NullMarked
package io.gramline.streams.routing;

import org.jspecify.annotations.NullMarked;
