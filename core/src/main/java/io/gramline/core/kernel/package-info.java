/** The six kernels. */
@NullMarked
package io.gramline.core.kernel;

import org.jspecify.annotations.NullMarked;
