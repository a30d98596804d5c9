/** Examples. As a module they can reach only what Weft exports. */
module dev.weft.examples {
    requires dev.weft.collectives;
}
