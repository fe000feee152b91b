#include "back/export/convert.hpp"

#include "back/export/cross.hpp"
#include "back/export/rewire.hpp"
#include "back/export/spirv_source.hpp"

namespace shv::tool {
namespace {

using Kind = ExportFormat::Kind;

/// Gives each renamed variable the numbers of its old name.
void follow_renames(Wiring& wiring, const Renames& renames, const pack::Reader& reader, const StageOfVariant& variant) {
    if (renames.empty()) return;
    reader.for_each(variant.edition->uniforms, variant.mask, [&](const pack::Uniform& leaf) {
        if (leaf.location != pack::none) wiring.locations.emplace(reader[leaf.gl_name], leaf.location);
    });
    for (Wiring::Numbers* numbers : {&wiring.inputs, &wiring.outputs, &wiring.locations, &wiring.units}) {
        for (const auto& [now, before] : renames) {
            if (const auto found = numbers->find(before); found != numbers->end()) (*numbers)[now] = found->second;
        }
    }
}

/// What the shader's source calls each uniform and attribute that has another name in the rewritten text.
Renames source_names(const Renames& renames, const pack::Reader& reader, const StageOfVariant& variant) {
    Renames names;
    reader.for_each(variant.edition->uniforms, variant.mask, [&](const pack::Uniform& uniform) {
        names.emplace(root_of(reader[uniform.gl_name]), root_of(reader.uniform_name(uniform.name)));
    });
    reader.for_each(variant.edition->attributes, variant.mask,
                    [&](const pack::Port& port) { names.emplace(reader[port.gl_name], reader[port.name]); });
    for (const auto& [now, before] : renames) names[now] = names.contains(before) ? names[before] : before;
    return names;
}

}  // namespace

std::shared_ptr<const SpirvSource> Converter::source_for(const StageOfVariant& variant, Version version) {
    std::unique_lock lock(mutex_);
    Shared& shared = sources_[{variant.edition, variant.stage, version}];
    lock.unlock();
    const std::lock_guard own_lock(shared.mutex);
    if (!shared.stage) shared.stage = std::make_shared<SpirvSource>(reader_, variant, version, format_);
    return shared.stage;
}

Converted Converter::Job::convert(const StageOfVariant& variant) try {
    if (text_.empty()) text_ = source_text(reader_, variant, format_);
    return format_.kind == Kind::glsl ? Converted{text_, {}} : translate(variant);
} catch (Fatal& fatal) {
    fatal.diagnostic.message.insert(0, concat("cannot export this as ", format_.name, ": "));
    fatal.diagnostic.notes.push_back(
        {{},
         concat("in the ", pack::name_of(reader_[variant.edition->stages][variant.stage].stage), " stage of program ",
                reader_[variant.edition->name], ", with --mask ",
                reader_.mask_names(variant.edition->effects, variant.mask))});
    throw;
}

Converted Converter::Job::translate(const StageOfVariant& variant) {
    if (!has_compiled()) compile(variant);
    const Stage stage = reader_[variant.edition->stages][variant.stage].stage;
    const bool for_vulkan = format_.kind == Kind::spirv_vulkan;
    Wiring wiring = wire(reader_, *variant.edition, variant.stage, variant.mask, text_);
    follow_renames(wiring, source_->renames(), reader_, variant);
    Spirv module = rewire(module_, stage, wiring, for_vulkan);
    if (format_.is_spirv()) {
        std::string bytes(reinterpret_cast<const char*>(module.data()), std::span(module).size_bytes());
        return {std::move(bytes), for_vulkan ? describe_descriptors(std::move(module)) : ""};
    }
    Converted converted = to_dialect(std::move(module), format_.dialect, format_.has_initializers(),
                                     source_names(source_->renames(), reader_, variant));
    // SPIRV-Cross writes some things that the version lacks.
    if (const auto error = tool::compile({stage, format_.dialect, converted.shader})) throw Fatal({}, error->message);
    return converted;
}

void Converter::Job::compile(const StageOfVariant& variant) {
    reader_.for_each(variant.edition->uniforms, variant.mask, [&](const pack::Uniform& uniform) {
        const std::string_view name = reader_[uniform.gl_name];
        if (format_.is_spirv() && uniform.unit != pack::none && contains(name, "."))
            throw Fatal(
                {}, concat("'", name,
                           "' is a sampler inside a struct, which can have no binding; make it a uniform of its own"));
    });
    const Version version = spirv_version(version_of(text_));
    source_ = converter_.source_for(variant, version);
    const ShaderSource source{reader_[variant.edition->stages][variant.stage].stage, version,
                              source_->text(variant.mask)};
    const auto error = compile_to_spirv(source, format_.kind == Kind::spirv_vulkan, module_);
    if (error) throw Fatal({}, with_its_line(*error, source.text));
}

}  // namespace shv::tool
