/** Loads and calls libpsm2 and libpsm_infinipath, and keeps them from harming the JVM. */
@NullMarked
package dev.weft.psm.library;

import org.jspecify.annotations.NullMarked;
