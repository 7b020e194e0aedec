/** The commands that run a server. */
@NullMarked
package io.gramline.server.cli.serve;

import org.jspecify.annotations.NullMarked;
