#include "back/export/selection.hpp"

#include "base/diagnostics/diagnostic.hpp"
#include "base/support/limits.hpp"
#include "glsl/version.hpp"

namespace shv::tool {
namespace {

/// Adds the masks that satisfy `when`, with every setting of the `open` bits.
class Enumerator {
public:
    Enumerator(const pack::Reader& reader, std::uint64_t bits) : reader_(reader), bits_(bits) {}

    void add(pack::When when, std::uint64_t mask, std::uint64_t open) {
        if (when.node == 0) return;
        if (open == 0) return static_cast<void>(masks.insert(mask));
        const pack::Node node = when.node == 1
                                    ? pack::Node{static_cast<std::uint32_t>(std::countr_zero(open)), when, when}
                                    : reader_.all<pack::Node>()[when.node - 2];
        const std::uint64_t bit = std::uint64_t{1} << node.bit;
        // Both sides of a dynamic bit may lead to the same place.
        if ((bit & bits_) == 0 && !visited_.insert({when.node, mask, open}).second) return;
        add(node.off, mask, open & ~bit);
        add(node.on, mask | (bit & bits_), open & ~bit);
    }

    std::set<std::uint64_t> masks;

private:
    const pack::Reader& reader_;
    std::uint64_t bits_;
    std::set<std::array<std::uint64_t, 3>> visited_;
};

std::set<std::uint64_t> all_masks(const pack::Reader& reader, const pack::Edition& edition, std::size_t most) {
    if (*edition.variants > most) {
        throw Fatal(
            {},
            LimitExceeded(concat("program ", reader[edition.name], " has too many variants to write them all as files"),
                          most, "list the masks that you need in a file, one on each line, and pass it with --masks")
                .what());
    }
    Enumerator enumerator(reader, edition.mask());
    enumerator.add(edition.legal, 0, edition.mask());
    return std::move(enumerator.masks);
}

}  // namespace

std::optional<pack::Edition> edition_for(const pack::Reader& reader, std::uint32_t program, std::string_view target) {
    const std::optional<Version> wanted = parse_version(target);
    for (const pack::Edition edition : reader[reader.all<pack::Program>()[program].editions]) {
        if (target.empty() || (wanted && parse_version(reader[edition.target]) == wanted)) return edition;
    }
    return {};
}

std::vector<pack::Edition> main_editions(const pack::Reader& reader) {
    std::vector<pack::Edition> editions;
    for (const pack::Edition edition : reader.all<pack::Edition>()) {
        if (edition.is_main()) editions.push_back(edition);
    }
    return editions;
}

std::string known_targets(const pack::Reader& reader) {
    std::set<std::string_view> names;
    for (const pack::Edition edition : reader.all<pack::Edition>()) names.insert(reader[edition.target]);
    names.erase("");
    return names.empty() ? "the project lists no targets" : "the project's targets are " + join(names, ", ");
}

std::vector<Selection> select_variants(const pack::Reader& reader, std::span<const pack::Edition> editions,
                                       const std::optional<fs::path>& mask_file, Snapshot& inputs, std::size_t most) {
    const auto listed = reader.parse_variant_list(mask_file ? inputs.text(*mask_file) : "");
    const auto refuse = [&](std::uint32_t line, const std::string& error) {
        if (!error.empty()) throw Fatal({mask_file->string(), line, 1, 1, {}}, error);
    };
    // Going on would remove all files of the last export.
    if (mask_file && listed.empty()) refuse(0, "this file lists no variants");
    for (const auto& variant : listed) refuse(variant.line, variant.error);
    std::vector<Selection> selections;
    for (const pack::Edition& edition : editions) {
        std::set<std::uint64_t> masks = mask_file ? std::set<std::uint64_t>() : all_masks(reader, edition, most);
        const std::optional<std::uint32_t> program = reader.find_program(reader[edition.name]);
        for (const auto& variant : listed) {
            if (variant.program != program) continue;
            refuse(variant.line, reader.check_mask(edition, variant.mask));
            masks.insert(variant.mask & edition.mask());
        }
        selections.push_back({edition, {masks.begin(), masks.end()}});
    }
    return selections;
}

}  // namespace shv::tool
