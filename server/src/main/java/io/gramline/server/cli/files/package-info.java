/** The commands that read the rows of a file. */
@NullMarked
package io.gramline.server.cli.files;

import org.jspecify.annotations.NullMarked;
