#include "back/emit/outputs.hpp"

#include "back/emit/headers.hpp"
#include "back/emit/manifest.hpp"
#include "base/support/text.hpp"

namespace shv::tool {
namespace {

bool is_generated_code(std::string_view old) { return old.starts_with(concat("/* ", generated_mark)); }

}  // namespace

Outputs make_outputs(const Pack& pack, Workers& workers, const fs::path& folder) {
    const pack::Reader& reader = pack.reader();
    const std::string name = project_name(reader);
    Outputs outputs{pack_file(pack, folder / (name + ".shvpack")),
                    {folder / (name + ".json"), {}, manifest_of(name)},
                    {folder / (name + ".hpp"), {}, is_generated_code},
                    {folder / (name + ".h"), {}, is_generated_code},
                    {folder / (name + ".shvpack.cpp"), {}, is_generated_code}};
    const std::array<std::function<std::string()>, 4> writers{
        [&] { return manifest_json(reader); }, [&] { return cpp_header(reader); }, [&] { return c_header(reader); },
        [&] { return embedding_source(reader, pack.bytes()); }};
    workers.for_each(writers.size(), [&](std::size_t i) { outputs[i + 1].bytes = writers[i](); });
    return outputs;
}

OutputFile pack_file(const Pack& pack, fs::path path) {
    return {std::move(path), pack.bytes(), [name = project_name(pack.reader())](std::string_view old) {
                if (!old.starts_with(std::string_view(pack::magic.data(), pack::magic.size()))) return false;
                pack::Reader reader;
                const bool is_damaged = !reader.open(std::as_bytes(std::span(old))).empty();
                return is_damaged || project_name(reader) == name;
            }};
}

std::string_view generated_field(std::string_view json, std::string_view key) {
    const auto field = [&](std::string_view name) {
        const std::string label = concat("\n  \"", name, "\": \"");
        const std::size_t at = json.find(label);
        const std::string_view rest = at == std::string_view::npos ? "" : json.substr(at + label.size());
        return rest.substr(0, rest.find('"'));
    };
    return json.starts_with('{') && field("generator") == "shadervariants" ? field(key) : "";
}

bool is_hexadecimal_hash(std::string_view text) {
    return text.size() == 16 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

Recogniser manifest_of(std::string project) {
    return [project = std::move(project)](std::string_view old) { return generated_field(old, "name") == project; };
}

}  // namespace shv::tool
