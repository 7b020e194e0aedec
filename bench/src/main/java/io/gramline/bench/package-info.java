/** Measures Gramline beside its peers, in one run. */
@NullMarked
package io.gramline.bench;

import org.jspecify.annotations.NullMarked;
