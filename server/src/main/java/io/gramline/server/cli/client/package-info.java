/** The connection to a server, for the commands that call one. */
@NullMarked
package io.gramline.server.cli.client;

import org.jspecify.annotations.NullMarked;
