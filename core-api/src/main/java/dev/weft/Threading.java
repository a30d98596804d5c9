package dev.weft;

/** Who keeps threads apart. */
public enum Threading {
    /** Any thread may call anything at any time. The default. */
    SAFE,
    /** The caller lets one thread at a time into a domain. With {@link Progress#MANUAL}, Weft takes no lock. */
    DOMAIN
}
