/** The figures as Markdown. */
@NullMarked
package io.gramline.bench.table;

import org.jspecify.annotations.NullMarked;
