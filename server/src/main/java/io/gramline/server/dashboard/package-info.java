/** Serves the dashboard's files. They hold no data: the page reads the {@code /v1} API, as any client does. */
@NullMarked
package io.gramline.server.dashboard;

import org.jspecify.annotations.NullMarked;
