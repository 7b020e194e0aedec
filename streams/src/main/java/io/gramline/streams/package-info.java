/** The Kafka Streams application that learns, and the failure that callers of this module see. */
@NullMarked
package io.gramline.streams;

import org.jspecify.annotations.NullMarked;
