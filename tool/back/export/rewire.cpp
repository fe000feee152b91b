#include "back/export/rewire.hpp"

#include <set>

#include <spirv.hpp>

namespace shv::tool {
namespace {

constexpr std::size_t header_words = 5;
constexpr std::uint32_t first_image_binding = pack::stage_names.size();
enum DescriptorSet : std::uint32_t { uniform_blocks, samplers, storage_blocks, the_rest };

using Instruction = std::span<const std::uint32_t>;

spv::Op op_of(Instruction instruction) { return static_cast<spv::Op>(instruction[0] & spv::OpCodeMask); }
std::string_view string_at(Instruction instruction, std::size_t word) {
    return reinterpret_cast<const char*>(&instruction[word]);
}

class Rewirer {
public:
    Rewirer(const Spirv& module, Stage stage, const Wiring& wiring, bool for_vulkan)
        : module_(module), stage_(stage), wiring_(wiring), for_vulkan_(for_vulkan), ids_(module[3]) {
        for (std::size_t at = header_words; at < module.size(); at += instructions_.back().size())
            learn(instructions_.emplace_back(&module[at], module[at] >> spv::WordCountShift));
    }

    Spirv run() && {
        for (const Instruction instruction : instructions_) {
            if (op_of(instruction) == spv::OpVariable)
                wire_variable(instruction[2], static_cast<spv::StorageClass>(instruction[3]));
        }
        Spirv result(module_.begin(), module_.begin() + header_words);
        for (const Instruction instruction : instructions_) {
            const spv::Op op = op_of(instruction);
            // Decorations end where types begin.
            if (op >= spv::OpTypeVoid && op <= spv::OpTypePointer) write_decorations(result);
            if (op == spv::OpEntryPoint) {
                write_entry_point(instruction, result);
            } else if (op != spv::OpDecorate || !decorations_.contains({instruction[1], instruction[2]})) {
                result.insert(result.end(), instruction.begin(), instruction.end());
            }
        }
        return result;
    }

private:
    struct Id {
        std::string_view name;
        std::uint32_t inner = 0;  // the type that a variable, pointer or array leads to
        bool is_block = false;
        bool is_buffer = false;
        bool is_image = false;
        bool is_placed = false;  // it or a member is built in or has a location
    };

    void learn(Instruction instruction) {
        switch (op_of(instruction)) {
            case spv::OpName: ids_[instruction[1]].name = string_at(instruction, 2); break;
            case spv::OpVariable: ids_[instruction[2]].inner = instruction[1]; break;
            case spv::OpTypePointer: ids_[instruction[1]].inner = instruction[3]; break;
            case spv::OpTypeArray:
            case spv::OpTypeRuntimeArray: ids_[instruction[1]].inner = instruction[2]; break;
            case spv::OpTypeImage: ids_[instruction[1]].is_image = true; break;
            case spv::OpDecorate:
            case spv::OpMemberDecorate: {
                const std::uint32_t kind = instruction[op_of(instruction) == spv::OpDecorate ? 2 : 3];
                Id& id = ids_[instruction[1]];
                id.is_block = id.is_block || kind == spv::DecorationBlock || kind == spv::DecorationBufferBlock;
                id.is_buffer = id.is_buffer || kind == spv::DecorationBufferBlock;
                id.is_placed = id.is_placed || kind == spv::DecorationBuiltIn || kind == spv::DecorationLocation;
                break;
            }
            default: break;
        }
    }

    static std::optional<std::uint32_t> number_in(const Wiring::Numbers& numbers, std::string_view name) {
        const auto found = numbers.find(name);
        return found == numbers.end() ? std::nullopt : std::optional(found->second);
    }

    void wire_variable(std::uint32_t id, spv::StorageClass storage) {
        std::uint32_t base = id;
        while (ids_[base].inner != 0) base = ids_[base].inner;
        const Id& type = ids_[base];
        const std::string_view name = type.is_block ? type.name : ids_[id].name;
        if (storage == spv::StorageClassInput || storage == spv::StorageClassOutput) {
            if (ids_[id].is_placed || type.is_placed) return;
            const bool is_input = storage == spv::StorageClassInput;
            const std::optional<std::uint32_t> location = number_in(is_input ? wiring_.inputs : wiring_.outputs, name);
            // Validation has shown that an input which nothing produces is never read.
            if (is_input && !location) return static_cast<void>(unproduced_.insert(id));
            decorations_[{id, spv::DecorationLocation}] = location.value_or(0);
        } else if (name == "gl_DefaultUniformBlock") {
            bind(id, the_rest, static_cast<std::uint32_t>(stage_));
        } else if (type.is_block) {
            bind(id, type.is_buffer || storage == spv::StorageClassStorageBuffer ? storage_blocks : uniform_blocks,
                 number_in(wiring_.blocks, name).value_or(0));
        } else if (storage == spv::StorageClassUniformConstant) {
            const std::optional<std::uint32_t> location = number_in(wiring_.locations, name);
            if (for_vulkan_ || location)
                decorations_[{id, spv::DecorationLocation}] = for_vulkan_ ? std::nullopt : location;
            if (const std::optional<std::uint32_t> unit = number_in(wiring_.units, name))
                bind(id, type.is_image ? the_rest : samplers,
                     *unit + (type.is_image && for_vulkan_ ? first_image_binding : 0));
        }
    }

    void bind(std::uint32_t id, DescriptorSet set, std::uint32_t binding) {
        decorations_[{id, spv::DecorationBinding}] = binding;
        if (for_vulkan_) decorations_[{id, spv::DecorationDescriptorSet}] = set;
    }

    void write_decorations(Spirv& result) {
        if (std::exchange(has_written_, true)) return;
        for (const auto& [key, value] : decorations_) {
            if (value)
                result.insert(result.end(),
                              {4U << spv::WordCountShift | spv::OpDecorate, key.first, key.second, *value});
        }
    }

    void write_entry_point(Instruction instruction, Spirv& result) const {
        const std::size_t start = result.size();
        const std::size_t first_variable = 4 + string_at(instruction, 3).size() / 4;
        for (std::size_t i = 0; i < instruction.size(); ++i) {
            if (i < first_variable || !unproduced_.contains(instruction[i])) result.push_back(instruction[i]);
        }
        result[start] = static_cast<std::uint32_t>(result.size() - start) << spv::WordCountShift | spv::OpEntryPoint;
    }

    const Spirv& module_;
    Stage stage_;
    const Wiring& wiring_;
    bool for_vulkan_;
    std::vector<Id> ids_;
    std::vector<Instruction> instructions_;
    /// By id and kind. They replace what the module has; nothing removes it.
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::optional<std::uint32_t>> decorations_;
    std::set<std::uint32_t> unproduced_;
    bool has_written_ = false;
};

}  // namespace

Spirv rewire(const Spirv& module, Stage stage, const Wiring& wiring, bool for_vulkan) {
    return Rewirer(module, stage, wiring, for_vulkan).run();
}

}  // namespace shv::tool
