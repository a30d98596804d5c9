/**
 * What a provider implements: a {@link dev.weft.kit.link.Transport} that makes {@link dev.weft.kit.link.Link}s. The
 * engine calls both under its domain's lock, so they need none of their own, and they must never block.
 */
@NullMarked
package dev.weft.kit.link;

import org.jspecify.annotations.NullMarked;
