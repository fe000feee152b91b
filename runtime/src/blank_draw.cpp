#include "blank_draw.hpp"

#include <algorithm>
#include <map>

#include "type_names.hpp"

namespace shv::detail {
namespace {

constexpr gl::Enum triangles = 0x0004;
constexpr gl::Enum patches = 0x000E;
constexpr gl::Enum scissor_box = 0x0C10;
constexpr gl::Enum scissor_test = 0x0C11;
constexpr gl::Enum signed_int = 0x1404;
constexpr gl::Enum unsigned_int = 0x1405;
constexpr gl::Enum real = 0x1406;
constexpr gl::Enum max_viewports = 0x825B;
constexpr gl::Enum vertex_array_binding = 0x85B5;
constexpr gl::Enum vertex_attrib_array_enabled = 0x8622;
constexpr gl::Enum vertex_attrib_array_size = 0x8623;
constexpr gl::Enum vertex_attrib_array_stride = 0x8624;
constexpr gl::Enum vertex_attrib_array_type = 0x8625;
constexpr gl::Enum vertex_attrib_array_pointer = 0x8645;
constexpr gl::Enum vertex_attrib_array_normalized = 0x886A;
constexpr gl::Enum vertex_attrib_array_buffer_binding = 0x889F;
constexpr gl::Enum vertex_attrib_array_integer = 0x88FD;
constexpr gl::Enum max_vertex_attribs = 0x8869;
constexpr gl::Enum array_buffer = 0x8892;
constexpr gl::Enum array_buffer_binding = 0x8894;
constexpr gl::Enum static_draw = 0x88E4;
constexpr gl::Enum geometry_input_type = 0x8917;
constexpr gl::Enum uniform_buffer = 0x8A11;
constexpr gl::Enum uniform_buffer_binding = 0x8A28;
constexpr gl::Enum uniform_buffer_start = 0x8A29;
constexpr gl::Enum uniform_buffer_size = 0x8A2A;
constexpr gl::Enum draw_framebuffer = 0x8CA9;
constexpr gl::Enum framebuffer_complete = 0x8CD5;
constexpr gl::Enum framebuffer = 0x8D40;
constexpr gl::Enum patch_vertices = 0x8E72;

struct VertexFormat {
    unsigned location;
    bool is_integer;
    int size;
    gl::Enum type;
    bool is_normalized = false;
    int stride = 0;
    std::uintptr_t offset = 0;
    int buffer = 0;  ///< the game's, which tells the attributes that are interleaved
};

/// Each step changes some state for the draw, and leaves word of how to put it back.
class BlankDraw {
public:
    BlankDraw(const Gl& gl, Source source, const LinkedProgram& variant)
        : gl_(gl), source_(source), variant_(variant) {}
    BlankDraw(const BlankDraw&) = delete;
    BlankDraw& operator=(const BlankDraw&) = delete;
    ~BlankDraw() {
        for (; !undo_.empty(); undo_.pop_back()) undo_.back()();
    }

    void run() {
        const bool has_vertex_arrays = gl_.at_least(300, 300) || gl_.has_extensions("GL_ARB_vertex_array_object");
        // Without them, old desktop GL may have client arrays enabled that point anywhere.
        if ((!has_vertex_arrays && !gl_.es) || has_stage(pack::Stage::compute) || can_write() || !has_framebuffer())
            return;
        int mode = triangles;
        int count = 6;  // enough for a triangle with adjacency
        if (has_stage(pack::Stage::tess_evaluation)) {
            mode = patches;
            count = gl_.integer(patch_vertices);
        } else if (has_stage(pack::Stage::geometry)) {
            gl_.GetProgramiv(variant_.name, geometry_input_type, &mode);
        }
        has_vertex_arrays ? feed_attributes(count) : disable_attributes();
        for_each(source_.edition.blocks, [&](const pack::Block& block) { feed_block(block); });
        clip_everything();
        gl_.call("glDrawArrays", static_cast<gl::Enum>(mode), 0, count);
        // WebGL refuses a draw whose outputs or samplers do not suit the game's framebuffer or textures.
        if (gl_.is_web) gl_.call<gl::Enum>("glGetError");
    }

private:
    template <class Record, class Visit>
    void for_each(pack::Range<Record> range, const Visit& visit) const {
        source_.reader.for_each(range, variant_.mask, visit);
    }

    [[nodiscard]] bool has_stage(pack::Stage wanted) const {
        bool found = false;
        for (const pack::StageText stage : source_.reader[source_.edition.stages])
            found = found || stage.stage == wanted;
        return found;
    }

    [[nodiscard]] bool can_write() const {
        bool found = false;
        for_each(source_.edition.blocks,
                 [&](const pack::Block& block) { found = found || (block.flags & pack::is_storage) != 0; });
        for_each(source_.edition.uniforms, [&](const pack::Uniform& uniform) {
            const std::string_view type = source_.reader[uniform.type];
            found = found || type == "atomic_uint" || type.find("image") != std::string_view::npos;
        });
        return found;
    }

    [[nodiscard]] bool has_framebuffer() const {
        const bool has_two = gl_.at_least(300, 300) || gl_.has_extensions("GL_ARB_framebuffer_object");
        return (!has_two && !gl_.es) ||
               gl_.call<gl::Enum>("glCheckFramebufferStatus", has_two ? draw_framebuffer : framebuffer) ==
                   framebuffer_complete;
    }

    /// A new buffer of zeros, which stays bound to the target.
    gl::Name bind_zeros(gl::Enum target, gl::Enum binding, std::size_t size) {
        gl::Name buffer = 0;
        gl_.call("glGenBuffers", 1, &buffer);
        undo_.emplace_back([this, target, buffer, before = static_cast<gl::Name>(gl_.integer(binding))] {
            gl_.call("glBindBuffer", target, before);
            gl_.call("glDeleteBuffers", 1, &buffer);
        });
        gl_.call("glBindBuffer", target, buffer);
        const std::vector<std::byte> zeros(size);
        gl_.call("glBufferData", target, std::ssize(zeros), zeros.data(), static_draw);
        return buffer;
    }

    [[nodiscard]] int attribute(unsigned location, gl::Enum what) const {
        int number = 0;
        gl_.call("glGetVertexAttribiv", location, what, &number);
        return number;
    }

    /// The best guess at the format of the real draw: that of the game's present array, or else the attribute's own.
    [[nodiscard]] VertexFormat format_at(unsigned location, Type type) const {
        const bool is_integer = type.scalar != Scalar::float_;
        const auto ask = [&](gl::Enum what) { return attribute(location, what); };
        if (ask(vertex_attrib_array_enabled) == 0 ||
            (gl_.version >= 300 && ask(vertex_attrib_array_integer) != 0) != is_integer)
            return {location, is_integer, type.rows,
                    !is_integer                    ? real
                    : type.scalar == Scalar::uint_ ? unsigned_int
                                                   : signed_int};
        void* start = nullptr;
        gl_.call("glGetVertexAttribPointerv", location, vertex_attrib_array_pointer, &start);
        const int stride = ask(vertex_attrib_array_stride);
        return {location,
                is_integer,
                ask(vertex_attrib_array_size),
                static_cast<gl::Enum>(ask(vertex_attrib_array_type)),
                ask(vertex_attrib_array_normalized) != 0,
                stride,
                stride > 0 ? reinterpret_cast<std::uintptr_t>(start) % static_cast<unsigned>(stride) : 0,
                stride > 0 ? ask(vertex_attrib_array_buffer_binding) : 0};
    }

    [[nodiscard]] std::vector<VertexFormat> vertex_formats() const {
        std::vector<VertexFormat> formats;
        const auto most = static_cast<std::uint32_t>(gl_.integer(max_vertex_attribs));
        for_each(source_.edition.attributes, [&](const pack::Port& port) {
            const Type type = type_named(source_.reader[port.type]);
            const std::uint64_t end = port.location + std::uint64_t{port.array_size} * type.columns;
            for (std::uint32_t at = port.location; at < end && at < most && type.scalar != Scalar::double_; ++at)
                formats.push_back(format_at(at, type));
        });
        return formats;
    }

    /// The game's own arrays may be too short, or point anywhere, so the attributes read zeros.
    void feed_attributes(int vertex_count) {
        const std::vector<VertexFormat> formats = vertex_formats();
        gl::Name array = 0;
        gl_.call("glGenVertexArrays", 1, &array);
        undo_.emplace_back([this, array, before = static_cast<gl::Name>(gl_.integer(vertex_array_binding))] {
            gl_.call("glBindVertexArray", before);
            gl_.call("glDeleteVertexArrays", 1, &array);
        });
        gl_.call("glBindVertexArray", array);
        constexpr int largest_attribute = 32;
        std::map<std::pair<int, int>, gl::Name> interleaved;
        for (const VertexFormat& format : formats) {
            gl::Name& zeros = interleaved[{format.buffer, format.stride}];
            if (zeros == 0 || format.buffer == 0)
                zeros = bind_zeros(array_buffer, array_buffer_binding,
                                   static_cast<std::size_t>(vertex_count) * (format.stride + largest_attribute));
            gl_.call("glBindBuffer", array_buffer, zeros);
            gl_.call("glEnableVertexAttribArray", format.location);
            if (format.is_integer) {
                gl_.call("glVertexAttribIPointer", format.location, format.size, format.type, format.stride,
                         format.offset);
            } else {
                gl_.call("glVertexAttribPointer", format.location, format.size, format.type,
                         std::uint8_t{format.is_normalized}, format.stride, format.offset);
            }
        }
    }

    void disable_attributes() {
        for (auto at = static_cast<unsigned>(gl_.integer(max_vertex_attribs)); at-- > 0;) {
            if (attribute(at, vertex_attrib_array_enabled) == 0) continue;
            gl_.call("glDisableVertexAttribArray", at);
            undo_.emplace_back([this, at] { gl_.call("glEnableVertexAttribArray", at); });
        }
    }

    /// What the game has at the block's binding may be too small, or nothing.
    void feed_block(const pack::Block& block) {
        const gl::Name zeros =
            bind_zeros(uniform_buffer, uniform_buffer_binding, source_.reader.size_of(block, variant_.mask));
        const auto ask = [&](gl::Enum what) {
            int number = 0;
            gl_.call("glGetIntegeri_v", what, block.binding, &number);
            return std::ptrdiff_t{number};
        };
        undo_.emplace_back([this, at = block.binding, buffer = static_cast<gl::Name>(ask(uniform_buffer_binding)),
                            start = ask(uniform_buffer_start), size = ask(uniform_buffer_size)] {
            if (size == 0) return gl_.call("glBindBufferBase", uniform_buffer, at, buffer);
            gl_.call("glBindBufferRange", uniform_buffer, at, buffer, start, size);
        });
        gl_.call("glBindBufferBase", uniform_buffer, block.binding, zeros);
    }

    /// An empty scissor box. Discarding primitives instead would let the driver leave the fragment stage uncompiled.
    void clip_everything() {
        std::array<int, 4> box{};
        if (gl_.es || (gl_.version < 410 && !gl_.has_extensions("GL_ARB_viewport_array"))) {
            gl_.GetIntegerv(scissor_box, box.data());
            undo_.emplace_back([this, box, was_on = gl_.call<std::uint8_t>("glIsEnabled", scissor_test)] {
                gl_.call("glScissor", box[0], box[1], box[2], box[3]);
                gl_.call(was_on != 0 ? "glEnable" : "glDisable", scissor_test);
            });
        } else {
            for (auto at = static_cast<unsigned>(gl_.integer(max_viewports)); at-- > 0;) {
                gl_.call("glGetIntegeri_v", scissor_box, at, box.data());
                undo_.emplace_back([this, box, at, was_on = gl_.call<std::uint8_t>("glIsEnabledi", scissor_test, at)] {
                    gl_.call("glScissorIndexedv", at, box.data());
                    gl_.call(was_on != 0 ? "glEnablei" : "glDisablei", scissor_test, at);
                });
            }
        }
        gl_.call("glScissor", 0, 0, 0, 0);
        gl_.call("glEnable", scissor_test);
    }

    const Gl& gl_;
    Source source_;
    const LinkedProgram& variant_;
    std::vector<std::function<void()>> undo_;
};

}  // namespace

void draw_blank(const Gl& gl, Source source, const LinkedProgram& variant) { BlankDraw(gl, source, variant).run(); }

}  // namespace shv::detail
