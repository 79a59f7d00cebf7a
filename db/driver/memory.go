package driver

/*
#include <stdlib.h>

#ifdef __GLIBC__
#include <malloc.h>
static void return_free_memory(void) { malloc_trim(0); }
#else
static void return_free_memory(void) {}
#endif
*/
import "C"

// ReturnFreeMemory gives the system back what SQLite has freed. By itself, glibc returns only the end of each heap.
func ReturnFreeMemory() { C.return_free_memory() }
