/*
 * edge_count.c
 *	  Tells the fuzzers when an input has taken a new way through tco.
 *
 * With -fsanitize-coverage=trace-pc, gcc has each basic block call the function below.  An edge is
 * two blocks that ran one after the other.  The edges seen so far are kept in the file that
 * FUZZ_EDGES names, where they outlive a backend and test/fuzz/edges.py reads their number.
 */
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define SLOT_BITS 18

typedef struct Edges
{
	uint64_t count;
	char seen[1 << SLOT_BITS];
} Edges;

static Edges *edges;

/* Map the file, if there is one. */
__attribute__((constructor)) static void
map_edges(void)
{
	const char *path = getenv("FUZZ_EDGES");
	int file;

	if (path == NULL)
		return;
	file = open(path, O_RDWR);
	if (file < 0 || ftruncate(file, sizeof(Edges)) != 0)
		abort();
	edges = mmap(NULL, sizeof(Edges), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
	if (edges == MAP_FAILED)
		abort();
	close(file);
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the compiler calls this name. */
extern void __sanitizer_cov_trace_pc(void) __attribute__((visibility("hidden")));

/* Note the edge into the calling block.  Its offset is the same wherever tco.so is loaded. */
void
__sanitizer_cov_trace_pc(void)
{
	static uint32_t previous;
	uint32_t offset = (uintptr_t) __builtin_return_address(0) - (uintptr_t) &edges;
	uint32_t block = (offset * 2654435761U) >> (32 - SLOT_BITS);
	uint32_t slot = block ^ previous;

	previous = block >> 1;
	if (edges != NULL && !edges->seen[slot])
	{
		edges->seen[slot] = 1;
		edges->count++;
	}
}
/* NOLINTEND(bugprone-reserved-identifier) */
