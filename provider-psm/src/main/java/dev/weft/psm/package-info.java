/** The two providers, their settings, and the search for adapters. */
@NullMarked
package dev.weft.psm;

import org.jspecify.annotations.NullMarked;
