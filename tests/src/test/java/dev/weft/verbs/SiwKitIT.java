package dev.weft.verbs;

class SiwKitIT extends KitIT {
    SiwKitIT() {
        super(Guest.SIW);
    }
}
