#include "shv/pack_reader.hpp"

namespace shv::pack {
namespace {

/// Fragments put a line break before each line, so the first one is dropped.
template <class Visit>
void for_each_piece(const Reader& reader, const StageText& stage, std::uint64_t mask, Form form, const Visit& visit) {
    reader.for_each(stage.fragments, mask, [&](const Fragment& fragment) {
        if ((fragment.forms & bit_of(form)) != 0) visit(fragment, reader[fragment.text]);
    });
}

}  // namespace

DefineInfo Reader::describe(const RuntimeDefine& define) const {
    DefineInfo info{(*this)[define.name],
                    define.type.size == 0 ? "int" : (*this)[define.type],
                    define.text.size == 0 ? std::to_string(define.usual) : std::string((*this)[define.text]),
                    {}};
    if (define.most == none) return info;
    float real = 0;
    std::memcpy(&real, &define.most, sizeof real);
    info.most = info.type == "float" ? double{real} : define.most;
    return info;
}

std::string Reader::text(const StageText& stage, std::uint64_t mask, Form form) const {
    std::string result;
    bool first = true;
    for_each_piece(*this, stage, mask, form, [&](const Fragment&, std::string_view piece) {
        if (first && piece.starts_with('\n')) piece.remove_prefix(1);
        first = false;
        result += piece;
    });
    return result += '\n';
}

std::vector<SourceLine> Reader::origins(const StageText& stage, std::uint64_t mask, Form form) const {
    std::vector<SourceLine> lines;
    for_each_piece(*this, stage, mask, form, [&](const Fragment& fragment, std::string_view piece) {
        const std::string_view file = fragment.file == none ? "" : (*this)[all<File>()[fragment.file].path];
        std::uint32_t line = fragment.line;
        for (const char c : piece) {
            if (c == '\n') lines.push_back({file, line++});
        }
    });
    return lines;
}

}  // namespace shv::pack
