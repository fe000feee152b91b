#include "base/support/heap.hpp"

#include <cstdint>
#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

namespace shv::tool {

void prepare_heap() {
#ifdef __GLIBC__
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    constexpr std::size_t reserve = 15 * huge_page;
    // NOLINTBEGIN(concurrency-mt-unsafe, *-no-malloc): the first call comes before any other thread starts
    // Fast bins are off because merging them again is slow in a large heap.
    [[maybe_unused]] static const bool configured = mallopt(M_MXFAST, 0) != 0 &&
                                                    mallopt(M_MMAP_THRESHOLD, reserve + huge_page) != 0 &&
                                                    mallopt(M_TRIM_THRESHOLD, 8 * reserve) != 0;
    auto* block = static_cast<char*>(std::malloc(reserve));
    if (block == nullptr) return;
    const std::size_t to_boundary = huge_page - reinterpret_cast<std::uintptr_t>(block) % huge_page;
    madvise(block + to_boundary, reserve - huge_page, MADV_HUGEPAGE);
    std::free(block);
    // NOLINTEND(concurrency-mt-unsafe, *-no-malloc)
#endif
}

}  // namespace shv::tool
