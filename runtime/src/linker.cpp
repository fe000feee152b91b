#include "linker.hpp"

#include <algorithm>

#include "binary_cache.hpp"
#include "block_queries.hpp"
#include "driver_log.hpp"
#include "slots.hpp"
#include "uploads.hpp"

namespace shv::detail {
namespace {

using State = LinkedProgram::State;

/// Everything that the driver is given for a variant.
std::string link_inputs(Source source, Mask mask, pack::Form form) {
    std::string all;
    for (const pack::StageText stage : source.reader[source.edition.stages]) {
        all.append(pack::name_of(stage.stage)).append(source.text(stage, mask, form));
    }
    const auto add_port = [&](const pack::Port& port) {
        all.append(source.reader[port.name]).append("=").append(std::to_string(port.location));
    };
    source.reader.for_each(source.edition.attributes, mask, add_port);
    source.reader.for_each(source.edition.outputs, mask, add_port);
    return all;
}

pack::Form best_form(const Gl& gl, Source source, Mask mask) {
    pack::Form best = pack::Form::plain;
    source.reader.for_each(source.edition.requirements, mask, [&](const pack::Requirement& needs) {
        const bool has_es = needs.es_version == 0 || (gl.es ? gl.version >= static_cast<int>(needs.es_version)
                                                            : gl.has_extensions("GL_ARB_ES3_1_compatibility"));
        if (has_es && gl.has_extensions(source.reader[needs.extensions])) best = std::max(best, needs.form);
    });
    return best;
}

bool has_linked(const Gl& gl, gl::Name program) {
    int status = 0;
    gl.GetProgramiv(program, gl::link_status, &status);
    return status != 0;
}

void start_form(const LibraryState& library, Source source, LinkedProgram& variant) {
    const Gl& gl = library.gl;
    const pack::Reader& reader = source.reader;
    variant.state = State::compiling;
    variant.name = gl.CreateProgram();
    if (const BinaryCache cache(gl, library.options.cache_folder); cache.is_usable()) {
        std::string key = cache.key_for(link_inputs(source, variant.mask, variant.form));
        if (cache.load(key, variant.name) && has_linked(gl, variant.name)) return;
        variant.cache_key = std::move(key);
        gl.ProgramParameteri(variant.name, gl::program_binary_retrievable_hint, 1);
    }
    for (const pack::StageText stage : reader[source.edition.stages]) {
        const gl::Name shader =
            variant.shaders.emplace_back(gl.CreateShader(gl::shader_types[static_cast<std::size_t>(stage.stage)]));
        if (shader == 0) continue;
        const std::string text = source.text(stage, variant.mask, variant.form);
        const char* start = text.c_str();
        gl.ShaderSource(shader, 1, &start, nullptr);
        gl.CompileShader(shader);
        gl.AttachShader(variant.name, shader);
    }
    const auto bind_ports = [&](pack::Range<pack::Port> ports, auto bind) {
        reader.for_each(ports, variant.mask, [&](const pack::Port& port) {
            const bool is_open = (port.flags & pack::is_fixed) == 0 && port.location != pack::none;
            if (is_open && bind != nullptr)
                bind(variant.name, port.location, std::string(reader[port.gl_name]).c_str());
        });
    };
    bind_ports(source.edition.attributes, gl.BindAttribLocation);
    bind_ports(source.edition.outputs, gl.BindFragDataLocation);
    gl.LinkProgram(variant.name);
}

template <class GetValue, class GetLog>
std::string info_log(gl::Name object, GetValue get_value, GetLog get_log) {
    int length = 0;
    get_value(object, gl::info_log_length, &length);
    std::string log(static_cast<std::size_t>(std::max(length, 1)), '\0');
    get_log(object, static_cast<int>(log.size()), &length, log.data());
    log.resize(log.find('\0'));
    return log;
}

std::string why_not_linked(const Gl& gl, Source source, const LinkedProgram& variant) {
    const std::string subject = "program " + std::string(source.reader[source.edition.name]) + " with mask " +
                                source.reader.mask_names(source.edition.effects, variant.mask);
    for (std::uint32_t i = 0; i < variant.shaders.size(); ++i) {
        const pack::StageText stage = source.reader[source.edition.stages][i];
        if (variant.shaders[i] == 0)
            return subject + ": this context has no " + std::string(pack::name_of(stage.stage)) + " shaders";
        int compiled = 0;
        gl.GetShaderiv(variant.shaders[i], gl::compile_status, &compiled);
        if (compiled != 0) continue;
        return "the driver does not compile the " + std::string(pack::name_of(stage.stage)) + " stage of " + subject +
               ":\n" +
               with_source_lines(info_log(variant.shaders[i], gl.GetShaderiv, gl.GetShaderInfoLog),
                                 source.reader.origins(stage, variant.mask, variant.form));
    }
    return "the driver does not link " + subject + ":\n" +
           info_log(variant.name, gl.GetProgramiv, gl.GetProgramInfoLog);
}

void delete_shaders(const Gl& gl, LinkedProgram& variant) {
    for (const gl::Name shader : std::exchange(variant.shaders, {})) {
        if (shader == 0) continue;
        gl.DetachShader(variant.name, shader);
        gl.DeleteShader(shader);
    }
}

void bind_blocks(const Gl& gl, Source source, const LinkedProgram& variant) {
    source.reader.for_each(source.edition.blocks, variant.mask, [&](const pack::Block& block) {
        const bool is_storage = (block.flags & pack::is_storage) != 0;
        const auto bind = is_storage ? gl.ShaderStorageBlockBinding : gl.UniformBlockBinding;
        if ((block.flags & pack::is_fixed) != 0 || bind == nullptr) return;
        const std::string name = gl_name_of(source.reader, block);
        const unsigned index = is_storage
                                   ? gl.GetProgramResourceIndex(variant.name, gl::shader_storage_block, name.c_str())
                                   : gl.GetUniformBlockIndex(variant.name, name.c_str());
        if (index != gl::invalid_index) bind(variant.name, index, block.binding);
    });
}

std::string_view variable_of(std::string_view gl_name) { return gl_name.substr(0, gl_name.find_first_of(".[")); }

/// The uniforms whose members need not be where the reflection says, even if the text gives their location. ANGLE moves
/// a struct's samplers to its end, and a run-time define can resize a member or leave elements out.
std::set<std::string_view> movable_variables(Source source, Mask mask) {
    std::set<std::string_view> variables;
    const bool is_resized = source.is_resized();
    source.reader.for_each(source.edition.uniforms, mask, [&](const pack::Uniform& uniform) {
        const std::string_view name = source.reader[uniform.gl_name];
        const bool holds_sampler = uniform.unit != pack::none && name.find('.') != std::string_view::npos;
        if (holds_sampler || (is_resized && variable_of(name) != name)) variables.insert(variable_of(name));
    });
    return variables;
}

void locate_uniforms(ProgramState& program, LinkedProgram& variant) {
    Gl& gl = program.library->gl;
    const Source source = program.source(variant.is_uber);
    const std::set<std::string_view> movable = movable_variables(source, variant.mask);
    variant.bindings.resize(program.slots.size());
    source.reader.for_each(source.edition.uniforms, variant.mask, [&](const pack::Uniform& uniform) {
        const std::uint32_t index = slot_of(program, uniform);
        const Slot& slot = program.slots[index];
        Binding& binding = variant.bindings[index];
        if (binding.array_size != 0) return;
        binding.array_size = uniform.array_size;
        binding.unit = slot.type == types::int_ ? static_cast<int>(uniform.unit) : -1;
        const std::string name(source.reader[uniform.gl_name]);
        if (binding.unit >= 0 || slot.has_initializer) binding.preset = std::make_unique<Preset>(Preset{name});
        const bool is_image = source.reader[uniform.type].find("image") != std::string_view::npos;
        // ES fixes the units of images in the text.
        const bool is_up_to_driver = (uniform.flags & pack::depends_on_driver) != 0;
        if ((uniform.location == pack::none && !is_up_to_driver) || (gl.es && is_image)) return;
        if (binding.unit >= 0)
            binding.preset->unit_count =
                gl.integer(is_image ? gl::max_image_units : gl::max_combined_texture_image_units);
        if (uniform.effect_bit != pack::none) variant.bits_to_feed |= Mask{1} << uniform.effect_bit;
        binding.upload = gl.uploader(slot.type);
        if (binding.upload.to_bound == nullptr) return;
        const bool must_ask =
            variant.form == pack::Form::plain || is_up_to_driver || movable.contains(variable_of(name));
        binding.location =
            must_ask ? gl.GetUniformLocation(variant.name, name.c_str()) : static_cast<int>(uniform.location);
    });
}

}  // namespace

std::uint64_t text_key(Source source, Mask mask) {
    std::string inputs = link_inputs(source, mask, pack::Form::portable);
    // Where the text has no numbers, the runtime sets them.
    source.reader.for_each(source.edition.uniforms, mask,
                           [&](const pack::Uniform& u) { inputs.append(" ").append(std::to_string(u.unit)); });
    source.reader.for_each(source.edition.blocks, mask,
                           [&](const pack::Block& b) { inputs.append(" ").append(std::to_string(b.binding)); });
    return XXH3_64bits_withSeed(inputs.data(), inputs.size(), source.edition.flags & pack::is_uber);
}

void start_link(const LibraryState& library, Source source, LinkedProgram& variant) {
    variant.form = best_form(library.gl, source, variant.mask);
    start_form(library, source, variant);
}

bool is_ready(const Gl& gl, const LinkedProgram& variant) {
    int done = 1;
    if (gl.compiles_in_parallel) gl.GetProgramiv(variant.name, gl::completion_status, &done);
    return done != 0;
}

bool finish_link(const LibraryState& library, Source source, LinkedProgram& variant) {
    const Gl& gl = library.gl;
    const auto works = [&] {
        return std::count(variant.shaders.begin(), variant.shaders.end(), 0U) == 0 && has_linked(gl, variant.name);
    };
    bool linked = works();
    if (!linked && variant.form != pack::Form::plain) {
        // The driver may have the extensions and yet not take them in this version of GLSL.
        unlink(&gl, variant);
        variant.form = pack::Form::plain;
        start_form(library, source, variant);
        linked = works();
    }
    if (!linked) {
        std::string error = why_not_linked(gl, source, variant);
        unlink(&gl, variant);
        variant.state = State::failed;
        variant.error = std::move(error);
        return false;
    }
    if (!variant.cache_key.empty())
        BinaryCache(gl, library.options.cache_folder).store(std::exchange(variant.cache_key, {}), variant.name);
    delete_shaders(gl, variant);
    return true;
}

void bind_interface(ProgramState& program, LinkedProgram& variant) {
    const Gl& gl = program.library->gl;
    variant.state = State::linked;
    locate_uniforms(program, variant);
    gl.with_bound(variant.name, [&] { start_uploads(program, variant); });
    if (variant.form != pack::Form::bound) bind_blocks(gl, program.source(variant.is_uber), variant);
}

void unlink(const Gl* gl, LinkedProgram& variant) {
    if (gl != nullptr && variant.name != 0) {
        delete_shaders(*gl, variant);
        // A deleted program lives on while it is bound, and could not be bound again by `with_bound`.
        if (static_cast<gl::Name>(gl->integer(gl::current_program)) == variant.name) gl->UseProgram(0);
        gl->DeleteProgram(variant.name);
    }
    LinkedProgram idle;
    idle.ticket = variant.ticket;
    idle.is_uber = variant.is_uber;
    idle.id = variant.id;
    idle.mask = variant.mask;
    variant = std::move(idle);
}

}  // namespace shv::detail
