package dev.weft.verbs;

import dev.weft.Hints;

class SiwKitIT extends KitIT {
    SiwKitIT() {
        super(Hints.any(), Guest.SIW);
    }
}
