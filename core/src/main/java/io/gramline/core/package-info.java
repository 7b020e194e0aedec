/** Online kernel ridge regression as a plain library. Start at {@code learner.Learner}. */
@NullMarked
package io.gramline.core;

import org.jspecify.annotations.NullMarked;
