/** The command line. Results go to standard output; progress, notes and errors go to standard error. */
@NullMarked
package io.gramline.server.cli;

import org.jspecify.annotations.NullMarked;
