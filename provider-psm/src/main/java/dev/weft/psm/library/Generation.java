package dev.weft.psm.library;

import java.util.Locale;

/** How the two libraries differ. The calls and layouts that Weft uses are the same in both. */
public enum Generation {
    /** TrueScale. */
    PSM("libpsm_infinipath.so.1", "ipath", 1, 16),
    /** Omni-Path. */
    PSM2("libpsm2.so.2", "hfi", 2, 2);

    /** The name by which the loader finds the library. */
    public final String soname;

    /** The adapter's name in the library's list of devices. */
    public final String adapterDevice;

    final int majorVersion;
    final int minorVersion;

    Generation(String soname, String adapterDevice, int majorVersion, int minorVersion) {
        this.soname = soname;
        this.adapterDevice = adapterDevice;
        this.majorVersion = majorVersion;
        this.minorVersion = minorVersion;
    }

    /** The provider's name, which also starts each of the library's symbols. */
    public String scheme() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The library's own variable for its list of devices. */
    public String devicesVariable() {
        return name() + "_DEVICES";
    }
}
