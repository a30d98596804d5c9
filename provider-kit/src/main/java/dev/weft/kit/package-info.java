/** For providers: {@link dev.weft.kit.TransportProvider} turns a transport into the whole API. */
@NullMarked
package dev.weft.kit;

import org.jspecify.annotations.NullMarked;
