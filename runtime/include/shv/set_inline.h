/* The part of `set` that is compiled into the game, for C and C++ alike. Nothing here is for direct use.

   A frame sets tens of thousands of values, and GL takes about 10 ns for each, so a call into the library for each
   would show. The common case is therefore inline: one value, of the right type, for a uniform that is no array. */
#pragma once

/* NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
#define SHV_API extern "C"
#else
#define SHV_API
#endif

#ifdef __GNUC__
#define SHV_DETAIL_LIKELY(test) __builtin_expect(!!(test), 1)
#else
#define SHV_DETAIL_LIKELY(test) (test)
#endif

/* A variant is known by a number, its ticket, so that a handle from before a reload points to nothing. Values that
   wait for the next `use` have this ticket. */
#define SHV_DETAIL_HELD 0

/* As in shv::Scalar. */
enum { SHV_DETAIL_FLOAT = 1, SHV_DETAIL_INT = 2 };

/* One uniform of a program. */
typedef struct shv_detail_cell {
    /* The key of the values that may be copied straight to `value`. In an empty cell, only the pack's id. */
    uint64_t key;
    void* value;
    unsigned char* mark; /* in `marks` */
    uint32_t index;
    uint32_t slot;
} shv_detail_cell;

/* A program's uniforms, as a hash table by the index in their handles. */
typedef struct shv_detail_table {
    shv_detail_cell* cells;
    uint64_t current; /* the ticket of the variant that was used last */
    uint32_t wrap;    /* one less than the number of cells, which is a power of two */
    /* 1 for the values that `current` may lack. Slots that are 64 apart share one. They are bytes, since with bits each
       set would have to wait for the one before. */
    unsigned char marks[64];
} shv_detail_table;

SHV_API void shv_detail_changed(shv_detail_table* table, uint64_t ticket, uint32_t slot);

/* One comparison of this checks the pack, the uniform and the type. `count` is at most 16. */
static inline uint64_t shv_detail_key(uint32_t interface_id, uint32_t index, uint32_t scalar, uint32_t count) {
    return (uint64_t)interface_id << 32 | (index << 8 | scalar << 5 | count);
}

/* Returns 0 if it is for the library to set the value. */
static inline int shv_detail_set(shv_detail_table* table, uint64_t ticket, uint32_t index, uint64_t key,
                                 const void* value, size_t size) {
    const shv_detail_cell* cell = &table->cells[index & table->wrap];
    if (!SHV_DETAIL_LIKELY(cell->key == key)) return cell->key == key >> 32 << 32 && index != UINT32_MAX;
    if (SHV_DETAIL_LIKELY(ticket == SHV_DETAIL_HELD)) {
        unsigned char* mark = cell->mark;
        memcpy(cell->value, value, size);
        *mark = 1;
    } else if (ticket != table->current || *cell->mark != 0 || memcmp(cell->value, value, size) != 0) {
        memcpy(cell->value, value, size);
        shv_detail_changed(table, ticket, cell->slot);
    }
    return 1;
}
/* NOLINTEND(modernize-*, readability-identifier-naming) */
