/** The samples and settings that every contender gets. */
@NullMarked
package io.gramline.bench.workload;

import org.jspecify.annotations.NullMarked;
