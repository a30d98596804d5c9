package dev.weft;

import java.util.Properties;

/** Changes settings' system properties until it is closed. */
final class SystemProperties implements AutoCloseable {
    private final Properties before = (Properties) System.getProperties().clone();

    void set(Setting<?> setting, String text) {
        System.setProperty(setting.property(), text);
    }

    @Override
    public void close() {
        System.setProperties(before);
    }
}
