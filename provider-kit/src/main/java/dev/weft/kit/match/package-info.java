/** Tag matching: posted receives and unexpected messages, each found in constant time for an exact tag. */
@NullMarked
package dev.weft.kit.match;

import org.jspecify.annotations.NullMarked;
