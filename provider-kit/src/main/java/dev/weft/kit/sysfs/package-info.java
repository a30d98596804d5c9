/** What Linux says of RDMA cards, for the providers that drive them. */
@NullMarked
package dev.weft.kit.sysfs;

import org.jspecify.annotations.NullMarked;
