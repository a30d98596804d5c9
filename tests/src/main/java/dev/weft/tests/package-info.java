/** The conformance kit: the rules of {@code docs/contract.md} as tests. Start at {@link dev.weft.tests.ConformanceKit}. */
@NullMarked
package dev.weft.tests;

import org.jspecify.annotations.NullMarked;
