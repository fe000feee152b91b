#include "commands/measure/canvas.hpp"

#include "base/diagnostics/diagnostic.hpp"
#include "base/support/text.hpp"
#include "commands/measure/gl_calls.hpp"
#include "glsl/words.hpp"

namespace shv::tool {
namespace {

constexpr const void* no_data = nullptr;

bool has_any(const std::string& name, std::string_view parts) {
    return std::ranges::any_of(split(parts, ' '), [&](std::string_view part) { return contains(name, part); });
}

BuiltinType type_of(std::string_view name) { return builtin_type(name).value_or(BuiltinType{Scalar::real}); }

template <class T>
std::vector<T> as(std::span<const double> numbers) {
    std::vector<T> converted;
    for (const double number : numbers)
        converted.push_back(
            static_cast<T>(static_cast<std::conditional_t<std::is_integral_v<T>, std::int64_t, double>>(number)));
    return converted;
}

void upload_image(unsigned target, const Picture& picture, bool is_depth) {
    const unsigned format = is_depth ? gl::depth_component : gl::rgba;
    const unsigned kind = is_depth ? gl::unsigned_int : gl::unsigned_byte;
    if (target == gl::texture_3d || target == gl::texture_2d_array)
        return gl::call("glTexImage3D", target, 0, format, picture.width, picture.height, 1, 0, format, kind,
                        picture.pixels.data());
    for (unsigned face = 0; face < (target == gl::texture_cube ? 6 : 1); ++face) {
        gl::call("glTexImage2D", target == gl::texture_cube ? gl::first_cube_face + face : target, 0, format,
                 picture.width, picture.height, 0, format, kind, picture.pixels.data());
    }
}

}  // namespace

Canvas::Canvas(Library& library, const pack::Reader& reader, const pack::Edition& edition, const CanvasInputs& inputs)
    : library_(library),
      reader_(reader),
      edition_(edition),
      program_(library.program(reader[edition.name])),
      inputs_(inputs),
      draw_arrays_(reinterpret_cast<decltype(draw_arrays_)>(headless::load_gl_function("glDrawArrays"))) {
    check_names();
    gl::call("glBindVertexArray", gl::generate("glGenVertexArrays"));
    gl::call("glBindFramebuffer", gl::framebuffer, gl::generate("glGenFramebuffers"));
    std::vector<unsigned> attachments{gl::color_attachment};
    for (const pack::Port output : reader[edition.outputs]) {
        while (attachments.size() < std::min(output.location + output.array_size, 8U))
            attachments.push_back(attachments.back() + 1);
    }
    for (const unsigned attachment : attachments) {
        const unsigned texture = gl::generate("glGenTextures");
        gl::call("glBindTexture", gl::texture_2d, texture);
        gl::call("glTexImage2D", gl::texture_2d, 0, gl::rgba, inputs.width, inputs.height, 0, gl::rgba,
                 gl::unsigned_byte, no_data);
        gl::call("glFramebufferTexture2D", gl::framebuffer, attachment, gl::texture_2d, texture, 0);
    }
    gl::call("glBindTexture", gl::texture_2d, 0);
    gl::call("glDrawBuffers", static_cast<int>(attachments.size()), attachments.data());
    set_viewport(inputs.width, inputs.height);
}

void Canvas::check_names() const {
    std::vector<std::string_view> values;
    std::vector<std::string_view> samplers;
    for (const pack::Uniform uniform : reader_[edition_.uniforms])
        (uniform.unit == pack::none ? values : samplers).push_back(reader_.uniform_name(uniform.name));
    for (const pack::Block block : reader_[edition_.blocks]) {
        for (const pack::Member member : reader_[block.members]) values.push_back(reader_[member.name]);
    }
    const auto check = [&](const auto& given, const std::vector<std::string_view>& known, std::string_view what) {
        for (const auto& entry : given) {
            if (std::ranges::count(known, entry.first) == 0)
                throw Fatal({}, concat("program ", reader_[edition_.name], " has no ", what, " '", entry.first, "'",
                                       suggestion(entry.first, known)));
        }
    };
    check(inputs_.uniforms, values, "uniform");
    check(inputs_.textures, samplers, "sampler");
}

std::vector<double> Canvas::value_for(std::string_view name, std::string_view type_name, std::uint32_t count,
                                      Mask mask) const {
    const BuiltinType type = type_of(type_name);
    const std::size_t components = std::size_t{type.rows} * type.columns;
    const std::string lower = lowered(name);
    const std::string_view mask_name = reader_[edition_.dynamic_mask];
    const std::array<double, 2> size{static_cast<double>(inputs_.width), static_cast<double>(inputs_.height)};
    std::vector<double> one{type.scalar == Scalar::real && type.rows < 4 ? 0.5 : 1};
    if (const auto given = inputs_.uniforms.find(name); given != inputs_.uniforms.end()) {
        one = given->second;
        if (one.size() != 1 && one.size() % components != 0)
            throw Fatal({}, concat("uniform '", name, "' is a ", type_name, ", so it takes ",
                                   counted(components, "number"), ", not ", one.size()));
    } else if (!mask_name.empty() && (name == mask_name || mask_name.ends_with(concat('.', name)))) {
        one = {static_cast<double>(static_cast<std::uint32_t>(mask))};
    } else if (type.is_matrix()) {
        one.assign(components, 0);
        for (std::size_t i = 0; i < std::min(type.rows, type.columns); ++i) one[i * type.rows + i] = 1;
    } else if (type.rows == 2 && type.scalar == Scalar::real && has_any(lower, "texel pixel inv rcp")) {
        one = {1 / size[0], 1 / size[1]};
    } else if (type.rows == 2 && has_any(lower, "resolution size viewport")) {
        one = {size[0], size[1]};
    }
    std::vector<double> all(components * std::max(count, 1U));
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = one[i % one.size()];
    return all;
}

void Canvas::set_uniform(const Variant& variant, const pack::Uniform& uniform, Mask mask) {
    const std::string_view name = reader_.uniform_name(uniform.name);
    const std::string_view type = reader_[uniform.type];
    if (uniform.unit != pack::none) {
        for (std::uint32_t i = 0; i < uniform.array_size; ++i)
            bind_texture(name, type, static_cast<std::uint32_t>(variant.unit(name)) + i);
        return;
    }
    if (uniform.effect_bit != pack::none ||
        ((uniform.flags & pack::has_initializer) != 0 && !inputs_.uniforms.contains(name)))
        return;
    const std::vector<double> value = value_for(name, type, uniform.array_size, mask);
    if (type_of(type).bytes == 8) {
        variant.set(name, value);
    } else if (type_of(type).scalar == Scalar::real) {
        variant.set(name, as<float>(value));
    } else if (type_of(type).scalar == Scalar::unsigned_integer) {
        variant.set(name, as<std::uint32_t>(value));
    } else {
        variant.set(name, as<std::int32_t>(value));
    }
}

void Canvas::bind_texture(std::string_view name, std::string_view type, std::uint32_t unit) {
    static const std::map<std::string_view, unsigned> targets{{"sampler2D", gl::texture_2d},
                                                              {"sampler3D", gl::texture_3d},
                                                              {"sampler2DArray", gl::texture_2d_array},
                                                              {"samplerCube", gl::texture_cube}};
    const auto target = targets.find(type.substr(0, type.find("Shadow")));
    if (target == targets.end()) return;
    gl::call("glActiveTexture", gl::first_texture_unit + unit);
    unsigned& texture = objects_[concat(type, ' ', name)];
    const bool is_new = texture == 0;
    if (is_new) texture = gl::generate("glGenTextures");
    gl::call("glBindTexture", target->second, texture);
    if (!is_new) return;
    const auto given = inputs_.textures.find(name);
    upload_image(target->second, given != inputs_.textures.end() ? given->second : Picture::pattern(256),
                 type.ends_with("Shadow"));
    gl::call("glTexParameteri", target->second, gl::min_filter, gl::linear);
    if (type.ends_with("Shadow"))
        gl::call("glTexParameteri", target->second, gl::compare_mode, gl::compare_to_reference);
}

void Canvas::bind_block(const pack::Block& block, Mask mask) {
    const unsigned target = (block.flags & pack::is_storage) != 0 ? gl::storage_buffer : gl::uniform_buffer;
    unsigned& buffer = objects_[concat(reader_[block.name], ' ', mask)];
    if (buffer != 0) return gl::call("glBindBufferBase", target, block.binding, buffer);
    buffer = gl::generate("glGenBuffers");
    std::vector<std::uint32_t> words(reader_.size_of(block, mask) / 4);
    reader_.for_each(block.members, mask, [&](const pack::Member& member) {
        const BuiltinType type = type_of(reader_[member.type]);
        const std::vector<double> value =
            value_for(reader_[member.name], reader_[member.type], member.array_size, mask);
        for (std::size_t i = 0; i < value.size() && type.bytes == 4; ++i) {
            std::size_t row = i % type.rows;
            std::size_t column = i / type.rows % type.columns;
            if ((member.flags & pack::is_row_major) != 0) std::swap(row, column);
            const std::size_t at =
                (member.offset + i / type.rows / type.columns * member.array_stride + column * member.matrix_stride) /
                    4 +
                row;
            if (at < words.size())
                words[at] = type.scalar == Scalar::real ? std::bit_cast<std::uint32_t>(static_cast<float>(value[i]))
                                                        : as<std::uint32_t>({&value[i], 1})[0];
        }
    });
    gl::call("glBindBufferBase", target, block.binding, buffer);
    gl::call("glBufferData", target, std::ssize(words) * 4, words.data(), gl::static_draw);
}

void Canvas::bind_attribute(const pack::Port& attribute) {
    using Corners = std::array<float, 12>;
    const std::string name = lowered(reader_[attribute.name]);
    const BuiltinType type = type_of(reader_[attribute.type]);
    for (unsigned column = 0; column < type.columns; ++column) {
        std::array<float, 4> same{};
        same[type.is_matrix()          ? column
             : has_any(name, "normal") ? 2
                                       : 0] = has_any(name, "bone joint ind") && !has_any(name, "weight") ? 0 : 1;
        if (has_any(name, "col")) same = {1, 1, 1, 1};
        Corners corners = has_any(name, "uv tex") && !has_any(name, "vertex")
                              ? Corners{0, 0, 0, 1, 2, 0, 0, 1, 0, 2, 0, 1}
                              : Corners{-1, -1, 0, 1, 3, -1, 0, 1, -1, 3, 0, 1};
        if (type.is_matrix() || has_any(name, "normal tangent weight bone joint ind col")) {
            for (std::size_t i = 0; i < corners.size(); ++i) corners[i] = same[i % 4];
        }
        if (type.scalar != Scalar::real) corners = {};
        unsigned& buffer = objects_[concat(name, '.', column)];
        const bool is_new = buffer == 0;
        if (is_new) buffer = gl::generate("glGenBuffers");
        gl::call("glBindBuffer", gl::array_buffer, buffer);
        if (is_new)
            gl::call("glBufferData", gl::array_buffer, std::ptrdiff_t{sizeof corners}, corners.data(), gl::static_draw);
        gl::call("glEnableVertexAttribArray", attribute.location + column);
        if (type.scalar == Scalar::real) {
            gl::call("glVertexAttribPointer", attribute.location + column, 4, gl::real, std::uint8_t{0}, 0, no_data);
        } else {
            gl::call("glVertexAttribIPointer", attribute.location + column, 4, gl::signed_int, 0, no_data);
        }
    }
}

void Canvas::prepare(Mask mask, bool as_uber) {
    if (!as_uber) library_.find(program_, mask);
    const Variant variant = as_uber ? library_.use_uber(program_, mask) : library_.use(program_, mask);
    if (!variant) throw Fatal({}, variant.error());
    reader_.for_each(edition_.uniforms, mask,
                     [&](const pack::Uniform& uniform) { set_uniform(variant, uniform, mask); });
    reader_.for_each(edition_.blocks, mask, [&](const pack::Block& block) { bind_block(block, mask); });
    // Old shaders have no attribute of their own, and read gl_Vertex from location 0.
    bind_attribute({{}, {}, {}, 1, 0, 0, {}, {}});
    reader_.for_each(edition_.attributes, mask, [&](const pack::Port& attribute) { bind_attribute(attribute); });
}

void Canvas::draw() const { draw_arrays_(gl::triangles, 0, 3); }

void Canvas::set_viewport(int width, int height) const { gl::call("glViewport", 0, 0, width, height); }

Picture Canvas::picture(std::uint8_t background) const {
    const float grey = static_cast<float>(background) / 255;
    gl::call("glClearColor", grey, grey, grey, grey);
    gl::call("glClear", gl::color_buffer_bit);
    draw();
    Picture result{inputs_.width, inputs_.height,
                   std::vector<std::uint8_t>(std::size_t{4} * inputs_.width * inputs_.height)};
    gl::call("glReadPixels", 0, 0, result.width, result.height, gl::rgba, gl::unsigned_byte, result.pixels.data());
    if (const auto error = gl::call<unsigned>("glGetError"); error != 0)
        throw Fatal({}, concat("the driver cannot draw this program on a full-screen triangle: GL error 0x",
                               hexadecimal(error).substr(12)));
    return result;
}

}  // namespace shv::tool
