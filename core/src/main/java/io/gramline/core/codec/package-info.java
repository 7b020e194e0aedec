/** Between core's types and protobuf: the API's messages, and the stored formats. */
@NullMarked
package io.gramline.core.codec;

import org.jspecify.annotations.NullMarked;
