package dev.weft.kit.setup;

import dev.weft.kit.link.Link;
import dev.weft.kit.tls.CertifiedNames;
import dev.weft.kit.wire.Codec;
import org.jspecify.annotations.Nullable;

/**
 * A link that is ready for frames.
 *
 * @param link the link
 * @param codec the wire that was agreed
 * @param route the name of the provider that carries it
 * @param peer what the other end said of itself
 * @param id the dialler's number for it
 * @param certified the hosts that the other end's certificate is for, or null without TLS
 */
public record Connection(
        Link link,
        Codec codec,
        String route,
        Introduction peer,
        long id,
        @Nullable CertifiedNames certified) {}
