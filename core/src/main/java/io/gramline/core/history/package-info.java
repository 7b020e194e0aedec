/**
 * The short-term correction. On a stream in time order, the last few labels, errors and rows say much about the next
 * label. A second, small regressor learns the first one's errors from them. It is applied only to a row that could be
 * the stream's next, so predictions further ahead come from the first regressor alone.
 */
@NullMarked
package io.gramline.core.history;

import org.jspecify.annotations.NullMarked;
