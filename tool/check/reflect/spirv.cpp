#include "check/reflect/spirv.hpp"

#include <spirv_parser.hpp>

namespace shv::tool {
namespace {

using spirv_cross::ParsedIR;
using spirv_cross::SPIRType;

template <class Decorated>
void read_decorations(Reflected& reflected, const Decorated& decoration) {
    reflected.location = decoration(spv::DecorationLocation);
    reflected.component = decoration(spv::DecorationComponent);
    reflected.binding = decoration(spv::DecorationBinding);
    reflected.offset = decoration(spv::DecorationOffset);
}

void read_type(const ParsedIR& ir, const SPIRType& type, Reflected& reflected) {
    for (std::size_t i = type.array.size(); i > 0; --i) reflected.sizes.push_back(type.array[i - 1]);
    for (std::uint32_t i = 0; i < type.member_types.size(); ++i) {
        Reflected& member = reflected.members.emplace_back();
        member.name = ir.get_member_name(type.self, i);
        read_decorations(member, [&](spv::Decoration which) -> std::optional<std::int64_t> {
            if (!ir.has_member_decoration(type.self, i, which)) return {};
            return ir.get_member_decoration(type.self, i, which);
        });
        read_type(ir, ir.ids[type.member_types[i]].get<SPIRType>(), member);
    }
}

std::optional<Storage> storage_of(spv::StorageClass storage) {
    switch (storage) {
        case spv::StorageClassUniformConstant:
        case spv::StorageClassUniform:
        case spv::StorageClassStorageBuffer:
        case spv::StorageClassAtomicCounter: return Storage::uniform;
        case spv::StorageClassInput: return Storage::in;
        case spv::StorageClassOutput: return Storage::out;
        default: return {};
    }
}

}  // namespace

// Loose uniforms are not among SPIRV-Cross's "shader resources", so this walks the variables themselves.
std::vector<Reflected> reflect(Spirv module) {
    spirv_cross::Parser parser(std::move(module));
    parser.parse();
    const ParsedIR& ir = parser.get_parsed_ir();
    std::vector<Reflected> result;
    ir.for_each_typed_id<spirv_cross::SPIRVariable>([&](std::uint32_t id, const spirv_cross::SPIRVariable& variable) {
        const std::optional<Storage> storage = storage_of(variable.storage);
        if (!storage) return;
        const auto& type = ir.ids[variable.basetype].get<SPIRType>();
        const bool is_block = ir.has_decoration(type.self, spv::DecorationBlock) ||
                              ir.has_decoration(type.self, spv::DecorationBufferBlock);
        Reflected& reflected = result.emplace_back();
        reflected.name = ir.get_name(is_block ? std::uint32_t{type.self} : id);
        reflected.storage = *storage;
        read_decorations(reflected, [&](spv::Decoration which) -> std::optional<std::int64_t> {
            if (!ir.has_decoration(id, which)) return {};
            return ir.get_decoration(id, which);
        });
        read_type(ir, type, reflected);
    });
    return result;
}

}  // namespace shv::tool
