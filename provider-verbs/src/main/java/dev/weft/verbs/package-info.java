/** The {@code verbs} provider. Unless a class says otherwise, its objects are used under their domain's lock. */
@NullMarked
package dev.weft.verbs;

import org.jspecify.annotations.NullMarked;
