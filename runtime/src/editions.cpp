#include "editions.hpp"

#include <algorithm>

#include "defines.hpp"

namespace shv::detail {
namespace {

/// Higher is better: the context's own language, then the other one, then what it does not promise to take.
std::pair<int, int> fitness(const Gl& gl, const pack::Edition& edition) {
    const auto version = static_cast<int>(edition.version);
    const bool is_es = (edition.flags & pack::for_es) != 0;
    if (is_es && gl.es) return version <= gl.version ? std::pair(2, version) : std::pair(0, 0);
    if (is_es) {
        const char* extension = version == 100   ? "GL_ARB_ES2_compatibility"
                                : version == 300 ? "GL_ARB_ES3_compatibility"
                                : version == 310 ? "GL_ARB_ES3_1_compatibility"
                                                 : "GL_ARB_ES3_2_compatibility";
        return gl.has_extensions(extension) ? std::pair(1, version) : std::pair(0, 0);
    }
    const int newest = gl.version >= 330 ? gl.version : gl.version >= 300 ? gl.version - 170 : gl.version - 90;
    const bool is_outdated = gl.is_core && (version < 140 || (edition.flags & pack::for_compatibility) != 0);
    return gl.es || version > newest || is_outdated ? std::pair(0, 0) : std::pair(2, version);
}

Mask bits_tested(const pack::Reader& reader, pack::When when) {
    // A node leads only to earlier ones.
    std::vector<bool> reached(std::size_t{when.node} + 1);
    reached[when.node] = true;
    Mask bits = 0;
    for (std::uint32_t at = when.node; at >= 2; --at) {
        if (!reached[at]) continue;
        const pack::Node node = reader.all<pack::Node>()[at - 2];
        bits |= Mask{1} << node.bit;
        reached[node.off.node] = reached[node.on.node] = true;
    }
    return bits;
}

}  // namespace

Editions choose_editions(const pack::Reader& reader, const pack::Program& program, const Gl& gl,
                         const Options& options) {
    const pack::Records<pack::Edition> all = reader[program.editions];
    pack::Edition best = all[0];
    for (const pack::Edition edition : all) {
        if (edition.is_main() && fitness(gl, edition) > fitness(gl, best)) best = edition;
    }
    std::uint32_t flags = best.flags;
    for (const pack::RuntimeDefine record : reader[best.defines]) {
        const pack::DefineInfo define = reader.describe(record);
        if (define_text(define, options) != define.usual) flags |= pack::at_maximum;
    }
    Editions chosen{best, {}};
    for (const pack::Edition edition : all) {
        if (edition.version != best.version) continue;
        if (edition.flags == flags) chosen.main = edition;
        if (edition.flags == (flags | pack::at_maximum)) chosen.largest = edition;
        if (edition.flags == (flags | pack::is_uber)) chosen.uber = edition;
    }
    for (const pack::Edition edition : all) {
        if ((edition.flags & pack::is_uber) == 0)
            chosen.key_bits |= edition.mask() | (*edition.dynamic_bits != 0 ? bits_tested(reader, edition.legal) : 0);
    }
    return chosen;
}

bool Source::is_resized() const {
    if ((edition.flags & pack::at_maximum) == 0) return false;
    for (const pack::RuntimeDefine define : reader[edition.defines]) {
        if (define.most != pack::none) return true;
    }
    return false;
}

std::string Source::text(const pack::StageText& stage, Mask mask, pack::Form form) const {
    std::string text = reader.text(stage, mask, form);
    if ((edition.flags & pack::at_maximum) == 0) return text;
    for (const pack::RuntimeDefine define : reader[edition.defines]) {
        const std::string start =
            std::string("#define ").append(pack::runtime_define_prefix).append(reader[define.name]) + ' ';
        if (const std::size_t at = text.find(start); at != std::string::npos)
            text.replace(at, text.find('\n', at) - at, start + define_text(reader.describe(define), options));
    }
    return text;
}

}  // namespace shv::detail
