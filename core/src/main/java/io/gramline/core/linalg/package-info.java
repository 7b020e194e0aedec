/** Dense matrices, and the few routines that carry the hot path, on the Vector API or in scalar code. */
@NullMarked
package io.gramline.core.linalg;

import org.jspecify.annotations.NullMarked;
