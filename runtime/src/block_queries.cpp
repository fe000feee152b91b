#include "block_queries.hpp"

namespace shv::detail {
namespace {

constexpr gl::Enum uniform_block_data_size = 0x8A40;
constexpr gl::Enum uniform_offset = 0x8A3B;
constexpr gl::Enum buffer_variable = 0x92E5;
constexpr gl::Enum buffer_data_size = 0x9303;
constexpr gl::Enum resource_offset = 0x92FC;

std::optional<int> ask_resource(const LibraryState& library, gl::Name program, gl::Enum kind, const std::string& name,
                                const gl::Enum property) {
    const auto index = library.gl.call<unsigned>("glGetProgramResourceIndex", program, kind, name.c_str());
    if (index == gl::invalid_index) return {};
    int value = 0;
    library.gl.call("glGetProgramResourceiv", program, kind, index, 1, &property, 1, static_cast<int*>(nullptr),
                    &value);
    return value;
}

std::optional<int> ask_uniform_offset(const LibraryState& library, gl::Name program, const std::string& name) {
    const char* text = name.c_str();
    unsigned index = gl::invalid_index;
    library.gl.call("glGetUniformIndices", program, 1, &text, &index);
    if (index == gl::invalid_index) return {};
    int offset = 0;
    library.gl.call("glGetActiveUniformsiv", program, 1, &index, uniform_offset, &offset);
    return offset;
}

}  // namespace

std::string gl_name_of(const pack::Reader& reader, const pack::Block& block) {
    return std::string(reader[block.name]) + ((block.flags & pack::is_first_element) != 0 ? "[0]" : "");
}

std::optional<int> ask_block_size(const LibraryState& library, gl::Name program, const pack::Block& block) {
    const std::string name = gl_name_of(library.pack->reader, block);
    if ((block.flags & pack::is_storage) != 0)
        return ask_resource(library, program, gl::shader_storage_block, name, buffer_data_size);
    const unsigned index = library.gl.GetUniformBlockIndex(program, name.c_str());
    if (index == gl::invalid_index) return {};
    int size = 0;
    library.gl.call("glGetActiveUniformBlockiv", program, index, uniform_block_data_size, &size);
    return size;
}

std::optional<int> ask_offset(const LibraryState& library, gl::Name program, const pack::Block& block,
                              std::string_view member) {
    if (!ask_block_size(library, program, block)) return {};
    const std::string_view name = library.pack->reader[block.name];
    // GL puts the block's name first only if the block has an instance name.
    for (const std::string& path :
         {std::string(name.substr(0, name.find('['))).append(".").append(member), std::string(member)}) {
        const std::optional<int> offset = (block.flags & pack::is_storage) != 0
                                              ? ask_resource(library, program, buffer_variable, path, resource_offset)
                                              : ask_uniform_offset(library, program, path);
        if (offset) return offset;
    }
    return -1;
}

}  // namespace shv::detail
