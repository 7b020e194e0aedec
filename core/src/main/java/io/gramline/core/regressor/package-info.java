/** A solver together with the way that rows become its inputs, and the immutable function that it has learnt. */
@NullMarked
package io.gramline.core.regressor;

import org.jspecify.annotations.NullMarked;
