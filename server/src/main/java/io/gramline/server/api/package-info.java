/** The operations of the API, for any transport. They take and return its messages, and fail with canonical codes. */
@NullMarked
package io.gramline.server.api;

import org.jspecify.annotations.NullMarked;
