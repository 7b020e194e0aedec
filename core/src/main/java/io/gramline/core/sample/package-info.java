/** What callers send: rows, labels, and the limits on them. */
@NullMarked
package io.gramline.core.sample;

import org.jspecify.annotations.NullMarked;
