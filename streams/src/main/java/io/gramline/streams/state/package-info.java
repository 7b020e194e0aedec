/** What a learner partition keeps in its store, and how it is laid out. */
@NullMarked
package io.gramline.streams.state;

import org.jspecify.annotations.NullMarked;
