package dev.weft.tests.fuzz;

import static dev.weft.tests.fuzz.Target.check;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import dev.weft.Address;
import dev.weft.RemoteRegion;
import java.util.Arrays;

/** The values that users read from text and from peers. What is accepted must survive being written and read again. */
final class Values {
    private Values() {}

    static void address(FuzzedDataProvider data) {
        Address address;
        try {
            address = switch (data.consumeInt(0, 2)) {
                case 0 -> Address.parse(data.consumeRemainingAsString());
                case 1 -> Address.parse("a://" + data.consumeRemainingAsString());
                default -> Address.fromSocketAddressBytes("sockets", data.consumeRemainingAsBytes());
            };
        } catch (IllegalArgumentException refused) {
            return;
        }
        check(Address.parse(address.toString()).equals(address), "an address survives its text");
    }

    static void region(FuzzedDataProvider data) {
        byte[] bytes = data.consumeRemainingAsBytes();
        RemoteRegion region;
        try {
            region = RemoteRegion.fromBytes(bytes);
        } catch (IllegalArgumentException refused) {
            return;
        }
        check(region.sizeBytes() >= 0 && Arrays.equals(region.toBytes(), bytes), "a handle has one byte form");
    }
}
