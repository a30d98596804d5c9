/** For Weft's own tests that start JVMs, in this module and others. It is no part of the kit, and is not exported. */
@NullMarked
package dev.weft.tests.jvm;

import org.jspecify.annotations.NullMarked;
