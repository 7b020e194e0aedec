/** From a user's named values to the numbers that a kernel sees. */
@NullMarked
package io.gramline.core.feature;

import org.jspecify.annotations.NullMarked;
