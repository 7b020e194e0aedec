/** The immutable model that a learner hands out, and what it answers. */
@NullMarked
package io.gramline.core.model;

import org.jspecify.annotations.NullMarked;
