// Debian's libpsm_infinipath makes aligned stores into memory that its own allocator has shifted by 8 bytes, and so
// crashes as it opens its shm device. Preloaded, this replaces that allocator.
#include <stdlib.h>

void *psmi_malloc_internal(void *endpoint, int type, size_t size, const char *place) {
    (void)endpoint, (void)type, (void)place;
    return malloc(size);
}

void psmi_free_internal(void *memory) { free(memory); }
