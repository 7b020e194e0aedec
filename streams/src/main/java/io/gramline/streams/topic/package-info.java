/** The topics, their record formats and the Kafka clients that reach them. */
@NullMarked
package io.gramline.streams.topic;

import org.jspecify.annotations.NullMarked;
