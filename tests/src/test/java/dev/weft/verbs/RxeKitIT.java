package dev.weft.verbs;

class RxeKitIT extends KitIT {
    RxeKitIT() {
        super(Guest.RXE);
    }
}
