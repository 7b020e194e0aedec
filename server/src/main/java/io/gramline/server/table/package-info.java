/**
 * Files as people save them. A {@link io.gramline.server.table.Table} splits a file into cells, a
 * {@link io.gramline.server.table.Layout} says what its columns mean, and a
 * {@link io.gramline.server.table.RowReader} turns both into features and labels. Decisions are made on the
 * first rows, so memory does not grow with the file.
 */
@NullMarked
package io.gramline.server.table;

import org.jspecify.annotations.NullMarked;
