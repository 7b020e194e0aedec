/** The commands that show and manage models, and the options for their settings. */
@NullMarked
package io.gramline.server.cli.models;

import org.jspecify.annotations.NullMarked;
