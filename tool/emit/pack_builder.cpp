#include "emit/pack_builder.hpp"

#include "diagnostics/diagnostic.hpp"
#include "support/files.hpp"

namespace shv::tool {

std::string PackBuilder::bytes(pack::Header header) const {
    header.magic = pack::magic;
    header.version = pack::format_version;
    std::string bytes(sizeof header, '\0');
    std::size_t section = 0;
    const auto append_table = [&](const auto& records) {
        header.counts[section++] = word(std::ssize(records));
        if (!records.empty())
            bytes.append(reinterpret_cast<const char*>(records.data()), std::span(records).size_bytes());
    };
    std::apply([&](const auto&... tables) { (append_table(tables.records), ...); }, tables_);
    std::memcpy(bytes.data(), &header, sizeof header);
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
