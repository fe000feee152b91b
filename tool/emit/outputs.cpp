#include "emit/outputs.hpp"

#include "diagnostics/diagnostic.hpp"
#include "emit/headers.hpp"
#include "emit/manifest.hpp"
#include "support/text.hpp"

namespace shv::tool {
namespace {

std::string escaped_for_make(const fs::path& path) {
    std::string result;
    for (const char c : path.generic_string()) {
        if (c == '\n') throw Fatal(whole_file(path.string()), "a depfile cannot name a path that has a line break");
        if (c == ' ' || c == '#') result += '\\';
        if (c == '$') result += '$';
        result += c;
    }
    return result;
}

}  // namespace

Outputs make_outputs(const Pack& pack, Workers& workers) {
    const pack::Reader& reader = pack.reader();
    const std::string name(reader[reader.header().name]);
    Outputs outputs{{name + ".shvpack", pack.bytes(), {}},
                    {name + ".json", {}, json_mark},
                    {name + ".hpp", {}, generated_mark},
                    {name + ".h", {}, generated_mark},
                    {name + ".shvpack.cpp", {}, generated_mark}};
    const std::array<std::function<std::string()>, 4> writers{
        [&] { return manifest_json(reader); }, [&] { return cpp_header(reader); }, [&] { return c_header(reader); },
        [&] { return embedding_source(reader, pack.bytes()); }};
    workers.for_each(writers.size(), [&](std::size_t i) { outputs[i + 1].bytes = writers[i](); });
    return outputs;
}

std::string depfile(const fs::path& target, std::span<const fs::path> inputs) {
    std::string text = escaped_for_make(target) + ":";
    for (const fs::path& input : inputs) append(text, " \\\n  ", escaped_for_make(input));
    return text + '\n';
}

}  // namespace shv::tool
