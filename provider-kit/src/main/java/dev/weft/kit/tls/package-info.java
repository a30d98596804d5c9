/** Encrypted links, by the JDK's TLS, and the names that a peer's certificate vouches for. */
@NullMarked
package dev.weft.kit.tls;

import org.jspecify.annotations.NullMarked;
