#include "back/emit/manifest.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace shv;
    std::vector<std::byte> bytes(reinterpret_cast<const std::byte*>(data),
                                 reinterpret_cast<const std::byte*>(data) + size);
    // With the right checksum, the other checks are what stands between the input and the reader.
    if (size >= sizeof(pack::Header)) {
        const std::uint64_t checksum = pack::checksum(bytes);
        std::memcpy(bytes.data() + offsetof(pack::Header, checksum), &checksum, sizeof checksum);
    }
    pack::Reader reader;
    if (!reader.open(bytes).empty()) return 0;
    for (const std::uint64_t mask : {std::uint64_t{0}, std::uint64_t{5}, ~std::uint64_t{0}}) {
        static_cast<void>(reader.parse_variant_list("main: " + reader.mask_names(reader.header().effects, mask)));
        for (const pack::Edition program : reader.all<pack::Edition>()) {
            static_cast<void>(reader.check_mask(program, mask));
            tool::variant_json(reader, program, mask);
            for (const pack::StageText stage : reader[program.stages]) {
                static_cast<void>(reader.text(stage, mask));
                static_cast<void>(reader.origins(stage, mask));
            }
        }
    }
    return 0;
}
