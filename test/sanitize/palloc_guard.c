/*
 * palloc_guard.c
 *	  Shows AddressSanitizer the bounds and the lifetime of tco's palloc chunks.
 *
 * A memory context cuts small chunks from one malloc block, where an overrun goes unseen.  A chunk
 * above ALLOCSET_SEPARATE_THRESHOLD gets a block of its own, which is freed with the chunk or its
 * context.  So each request is raised to that size, and the surplus is poisoned.  The result is an
 * ordinary chunk, which the server may pfree or repalloc, and no poison outlives it.
 *
 * Only the sanitized build has this file.  The linker's --wrap sends tco's calls to each function
 * that is defined here with WRAP.
 */
#include "postgres.h"

#include "lib/stringinfo.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

/* Chunks in a context that has grown to this are left plain, so that large inputs fit in memory. */
#define MAX_GUARDED_BYTES ((Size) 128 * 1024 * 1024)

/* Every version's chunk header is at least this long, and only the server reads it. */
#define HEADER_BYTES 8
#define MIN_SURPLUS 64

#define WRAP(type, name, parameters) \
	extern type __real_##name parameters; \
	extern type __wrap_##name parameters; \
	type __wrap_##name parameters

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker and the sanitizer choose these names. */
extern void __asan_poison_memory_region(void const volatile *start, size_t size);
extern void __asan_unpoison_memory_region(void const volatile *start, size_t size);

/* The size to ask for, so that a chunk has its own block. */
static Size
padded(Size size)
{
	return MAXALIGN(Max(size, ALLOCSET_SEPARATE_THRESHOLD) + MIN_SURPLUS);
}

/* Poison both sides of a padded chunk. */
static void *
fence(char *chunk, Size size)
{
	__asan_poison_memory_region(chunk - HEADER_BYTES, HEADER_BYTES);
	__asan_poison_memory_region(chunk + size, padded(size) - size);
	return chunk;
}

/* Whether a padded chunk would be valid, and have its own block. */
static bool
can_guard(MemoryContext context, Size size)
{
	return IsA(context, AllocSetContext) && size < MaxAllocSize / 2;
}

WRAP(void *, MemoryContextAllocExtended, (MemoryContext context, Size size, int flags))
{
	char *chunk;

	if (!can_guard(context, size) || context->mem_allocated > MAX_GUARDED_BYTES)
		return __real_MemoryContextAllocExtended(context, size, flags);
	chunk = __real_MemoryContextAllocExtended(context, padded(size), flags & ~MCXT_ALLOC_ZERO);
	if (chunk == NULL)
		return NULL;
	if (flags & MCXT_ALLOC_ZERO)
		memset(chunk, 0, size);
	return fence(chunk, size);
}

WRAP(void *, MemoryContextAlloc, (MemoryContext context, Size size))
{
	return __wrap_MemoryContextAllocExtended(context, size, 0);
}

WRAP(void *, MemoryContextAllocZero, (MemoryContext context, Size size))
{
	return __wrap_MemoryContextAllocExtended(context, size, MCXT_ALLOC_ZERO);
}

WRAP(void *, palloc, (Size size))
{
	return __wrap_MemoryContextAlloc(CurrentMemoryContext, size);
}

WRAP(void *, palloc0, (Size size))
{
	return __wrap_MemoryContextAllocZero(CurrentMemoryContext, size);
}

WRAP(void *, repalloc, (void *chunk, Size size))
{
	__asan_unpoison_memory_region((char *) chunk - HEADER_BYTES, HEADER_BYTES);
	if (!can_guard(GetMemoryChunkContext(chunk), size))
		return __real_repalloc(chunk, size);
	return fence(__real_repalloc(chunk, padded(size)), size);
}

WRAP(char *, MemoryContextStrdup, (MemoryContext context, const char *string))
{
	Size size = strlen(string) + 1;

	return memcpy(__wrap_MemoryContextAlloc(context, size), string, size);
}

WRAP(char *, pstrdup, (const char *string))
{
	return __wrap_MemoryContextStrdup(CurrentMemoryContext, string);
}

/* Move a string that the server has made to a guarded chunk. */
static char *
guarded_string(char *plain)
{
	char *string = __wrap_pstrdup(plain);

	pfree(plain);
	return string;
}

WRAP(char *, pnstrdup, (const char *string, Size length))
{
	return guarded_string(__real_pnstrdup(string, length));
}

WRAP(char *, text_to_cstring, (const text *value))
{
	return guarded_string(__real_text_to_cstring(value));
}

/* Once it grows, the buffer is the server's, and has exact bounds again from 16 kB. */
WRAP(void, initStringInfo, (StringInfo buffer))
{
	__real_initStringInfo(buffer);
	buffer->data = __wrap_repalloc(buffer->data, buffer->maxlen);
}
/* NOLINTEND(bugprone-reserved-identifier) */
