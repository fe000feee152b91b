#include "back/emit/pack_builder.hpp"

#include "base/diagnostics/diagnostic.hpp"
#include "base/support/files.hpp"

namespace shv::tool {

std::string PackBuilder::bytes(pack::Header header) const {
    header.magic = pack::magic;
    header.version = pack::format_version;
    std::string bytes;
    const auto put = [&]<class T>(const T* first, std::size_t count) {
        if (count != 0) bytes.append(reinterpret_cast<const char*>(first), count * sizeof(T));
    };
    const std::uint32_t section_count = pack::section_count;
    put(&header, 1);
    put(&section_count, 1);
    std::apply(
        [&](const auto&... tables) {
            const std::array sizes{pack::SectionSize{word(std::ssize(tables.records)), sizeof tables.records[0]}...};
            put(sizes.data(), sizes.size());
            (put(tables.records.data(), tables.records.size()), ...);
        },
        tables_);
    header.checksum = pack::Wide::of(pack::checksum(std::as_bytes(std::span(bytes))));
    std::memcpy(bytes.data(), &header, sizeof header);
    return bytes;
}

Pack::Pack(std::string bytes, const std::string& file) : bytes_(std::make_shared<std::string>(std::move(bytes))) {
    if (std::string error = reader_.open(std::as_bytes(std::span(*bytes_))); !error.empty())
        throw Fatal(whole_file(file), std::move(error));
}

Pack Pack::load(const std::string& file) { return Pack(read_file(file, ~std::uint32_t{0}), file); }

}  // namespace shv::tool
