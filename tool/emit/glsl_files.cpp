#include "emit/glsl_files.hpp"

#include <set>

#include "emit/identifiers.hpp"
#include "support/json.hpp"

namespace shv::tool {
namespace {

constexpr std::array<std::string_view, 6> endings{".vert", ".tesc", ".tese", ".geom", ".frag", ".comp"};

/// Adds the masks that satisfy `when`, with every setting of the `open` bits.
void add_masks(const pack::Reader& reader, pack::When when, std::uint64_t mask, std::uint64_t open,
               std::set<std::uint64_t>& masks) {
    if (when.node == 0 || masks.size() > limits::glsl_files) return;
    if (open == 0) {
        masks.insert(mask);
        return;
    }
    const pack::Node node = when.node == 1 ? pack::Node{static_cast<std::uint32_t>(std::countr_zero(open)), when, when}
                                           : reader.all<pack::Node>()[when.node - 2];
    const std::uint64_t bit = std::uint64_t{1} << node.bit;
    add_masks(reader, node.off, mask, open & ~bit, masks);
    add_masks(reader, node.on, mask | bit, open & ~bit, masks);
}

std::set<std::uint64_t> all_masks(const pack::Reader& reader, const pack::Program& program) {
    std::set<std::uint64_t> masks;
    add_masks(reader, program.legal, 0, program.mask(), masks);
    if (masks.size() <= limits::glsl_files) return masks;
    throw Fatal(
        {}, LimitExceeded(concat("program ", reader[program.name], " has too many variants to write them all as files"),
                          limits::glsl_files,
                          "list the masks that you need in a file, one on each line, and pass it with --masks")
                .what());
}

/// By program.
std::vector<std::set<std::uint64_t>> chosen_masks(const pack::Reader& reader, const std::optional<fs::path>& file) {
    const pack::Records<pack::Program> programs = reader.all<pack::Program>();
    std::vector<std::set<std::uint64_t>> masks(programs.size());
    for (std::uint32_t i = 0; i < programs.size() && !file; ++i) masks[i] = all_masks(reader, programs[i]);
    for (const auto& listed : reader.parse_variant_list(file ? read_text(*file) : "")) {
        if (!listed.error.empty()) throw Fatal({file->string(), listed.line, 1, 1, {}}, listed.error);
        masks[listed.program].insert(listed.mask & programs[listed.program].mask());
    }
    return masks;
}

}  // namespace

fs::path glsl_folder(const pack::Reader& reader) { return concat(reader[reader.header().name], "_glsl"); }

Outputs glsl_files(const pack::Reader& reader, const std::optional<fs::path>& mask_file) {
    const std::vector<std::set<std::uint64_t>> masks = chosen_masks(reader, mask_file);
    Outputs outputs;
    std::set<std::string> written;
    Json index{{"generator", "shadervariants"}, {"format", 1}, {"programs", Json::array()}};
    Identifiers stems;
    for (std::uint32_t i = 0; i < masks.size(); ++i) {
        const pack::Program program = reader.all<pack::Program>()[i];
        const std::string stem = stems.add(reader[program.name]);
        Json variants = Json::array();
        for (const std::uint64_t mask : masks[i]) {
            Json variant{{"mask", mask}};
            for (const pack::StageText stage : reader[program.stages]) {
                std::string text = reader.text(stage, mask);
                const std::string name =
                    concat(stem, '.', hexadecimal(hash_text(text)), endings[static_cast<std::size_t>(stage.stage)]);
                variant[std::string(pack::name_of(stage.stage))] = name;
                if (written.insert(name).second) outputs.push_back({glsl_folder(reader) / name, std::move(text), {}});
            }
            variants.push_back(std::move(variant));
        }
        index["programs"].push_back(
            {{"name", reader[program.name]}, {"effect_bits", program.mask()}, {"variants", std::move(variants)}});
    }
    outputs.push_back({glsl_folder(reader) / "index.json", to_text(index), R"("generator": "shadervariants")"});
    return outputs;
}

bool is_glsl_output(const fs::path& file) {
    const std::string hash = file.stem().extension().string();
    return std::ranges::find(endings, file.extension().string()) != endings.end() && hash.size() == 17 &&
           hash.find_first_not_of("0123456789abcdef", 1) == std::string::npos;
}

}  // namespace shv::tool
