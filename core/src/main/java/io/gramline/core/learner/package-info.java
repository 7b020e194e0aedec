/** The learner that every interface runs, and its test-then-train evaluation. */
@NullMarked
package io.gramline.core.learner;

import org.jspecify.annotations.NullMarked;
