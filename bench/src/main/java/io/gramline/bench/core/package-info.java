/** The library's speed, with JMH, and its peers in other languages. */
@NullMarked
package io.gramline.bench.core;

import org.jspecify.annotations.NullMarked;
