#pragma once

#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/support/hash.hpp"
#include "shv/pack_reader.hpp"

namespace shv::tool {

inline std::uint32_t word(std::int64_t number) { return static_cast<std::uint32_t>(number); }

/// The sections of a pack in the making. Equal strings, conditions and runs of records are stored once.
class PackBuilder {
public:
    template <class Record>
    pack::Range<Record> add(std::span<const Record> records) {
        if (records.empty()) return {};
        Table<Record>& table = std::get<Table<Record>>(tables_);
        const Hash hash = XXH3_64bits(records.data(), records.size_bytes());
        const auto [known, is_new] = table.runs.try_emplace(
            hash, pack::Range<Record>{word(std::ssize(table.records)), word(std::ssize(records))});
        const pack::Range<Record> run = known->second;
        if (!is_new && run.count == records.size() &&
            std::memcmp(&table.records[run.first], records.data(), records.size_bytes()) == 0)
            return run;
        table.records.insert(table.records.end(), records.begin(), records.end());
        return {word(std::ssize(table.records) - std::ssize(records)), word(std::ssize(records))};
    }

    /// Adds a record for each of `sources`. `convert` may add others.
    template <class Sources, class Convert>
    auto add_all(const Sources& sources, const Convert& convert) {
        std::vector<decltype(convert(*sources.begin()))> records;
        records.reserve(sources.size());
        for (const auto& source : sources) records.push_back(convert(source));
        return add(std::span(std::as_const(records)));
    }

    template <class Record>
    std::uint32_t index_of(const Record& record) {
        return add(std::span(&record, 1)).first;
    }

    pack::String string(std::string_view text) {
        const pack::Range<char> run = add(std::span(text));
        return {run.first, run.count};
    }

    pack::When node(const pack::Node& node) { return {index_of(node) + 2}; }

    /// Fills in the header's format and checksum.
    [[nodiscard]] std::string bytes(pack::Header header) const;

private:
    template <class Record>
    struct Table {
        std::vector<Record> records;
        std::unordered_map<Hash, pack::Range<Record>> runs;
    };

    pack::Sections<Table> tables_;
};

/// The bytes of a pack, and a reader for them.
class Pack {
public:
    /// Throws Fatal, about `file`, if they are no pack.
    explicit Pack(std::string bytes, const std::string& file = {});
    static Pack load(const std::string& file);

    [[nodiscard]] const pack::Reader& reader() const { return reader_; }
    [[nodiscard]] const std::string& bytes() const { return *bytes_; }

private:
    std::shared_ptr<const std::string> bytes_;
    pack::Reader reader_;
};

}  // namespace shv::tool
