package dev.weft.psm;

import dev.weft.Setting;
import dev.weft.Settings;
import dev.weft.psm.library.Generation;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.UUID;

/** One provider's settings, and what they mean. */
record PsmSettings(Generation generation, Setting<String> devices, Setting<String> jobKey, Setting<String> library) {
    static PsmSettings of(Generation generation) {
        return new PsmSettings(
                generation,
                Setting.of(
                        generation.devicesVariable(),
                        "",
                        text -> {
                            DeviceList.parse(text, generation);
                            return text;
                        },
                        "The library's devices, of self, shm and " + generation.adapterDevice + ". Unset, "
                                + generation.devicesVariable() + " decides, or else it is self and the adapter"),
                Setting.of(
                        generation + "_UUID",
                        "weft",
                        text -> text,
                        "The job key, which peers must have in common: a UUID, or any text such as a job's number"),
                Setting.of(generation + "_LIBRARY", generation.soname, text -> text, "The library's name or path"));
    }

    /** Returns what was asked for, of the library's devices. */
    DeviceList deviceList(Settings settings) {
        String given = settings.get(devices);
        String variable = generation.devicesVariable();
        return given.isBlank()
                ? DeviceList.parse(Objects.requireNonNullElse(System.getenv(variable), ""), variable, generation)
                : DeviceList.parse(given, devices.variable(), generation);
    }

    UUID key(Settings settings) {
        String text = settings.get(jobKey);
        return text.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")
                ? UUID.fromString(text)
                : UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8));
    }
}
