/** What all commands share: their streams, their failures, and how they write for people. */
@NullMarked
package io.gramline.server.cli.terminal;

import org.jspecify.annotations.NullMarked;
