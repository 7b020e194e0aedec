/** Finds the settings that were not given, from recent samples, and decides when to look again. */
@NullMarked
package io.gramline.core.tuning;

import org.jspecify.annotations.NullMarked;
