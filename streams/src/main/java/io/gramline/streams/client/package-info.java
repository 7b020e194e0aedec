/** Writes samples and commands to Kafka, and reads dead letters and exports back. */
@NullMarked
package io.gramline.streams.client;

import org.jspecify.annotations.NullMarked;
