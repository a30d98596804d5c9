/** It names no provider: they are bound as services. */
module org.example {
    requires dev.weft;
}
