/** What a user may fix about a model. */
@NullMarked
package io.gramline.core.settings;

import org.jspecify.annotations.NullMarked;
