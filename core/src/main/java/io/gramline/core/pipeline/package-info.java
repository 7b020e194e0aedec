/** The parts that learn together under one set of tuned settings; tuning replaces them as a whole. */
@NullMarked
package io.gramline.core.pipeline;

import org.jspecify.annotations.NullMarked;
