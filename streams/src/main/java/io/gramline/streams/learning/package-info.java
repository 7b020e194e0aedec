/** What a learner partition does: learn, score, join, publish and obey commands. */
@NullMarked
package io.gramline.streams.learning;

import org.jspecify.annotations.NullMarked;
