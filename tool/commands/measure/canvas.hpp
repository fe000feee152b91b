// A triangle over a whole picture, and something plausible for every input of a program.
#pragma once

#include <map>

#include "commands/measure/picture.hpp"
#include "shv/pack_reader.hpp"
#include "shv/shv.hpp"

namespace shv::tool {

struct CanvasInputs {
    int width = 0;  ///< 0 for a size that suits the device
    int height = 0;
    std::map<std::string, std::vector<double>, std::less<>> uniforms;
    std::map<std::string, Picture, std::less<>> textures;
};

class Canvas {
public:
    /// Needs a current context. Throws Fatal if an input has a name that the program lacks.
    Canvas(Library& library, const pack::Reader& reader, const pack::Edition& edition, const CanvasInputs& inputs);

    /// Binds a variant with all that it reads. Throws Fatal if it does not link.
    void prepare(Mask mask, bool as_uber = false);
    void draw() const;

    /// Draws on a cleared picture and reads it. Throws Fatal if GL has an error.
    [[nodiscard]] Picture picture(std::uint8_t background = 0) const;
    void set_viewport(int width, int height) const;

    [[nodiscard]] Program program() const { return program_; }

private:
    void check_names() const;
    [[nodiscard]] std::vector<double> value_for(std::string_view name, std::string_view type, std::uint32_t count,
                                                Mask mask) const;
    void set_uniform(const Variant& variant, const pack::Uniform& uniform, Mask mask);
    void bind_texture(std::string_view name, std::string_view type, std::uint32_t unit);
    void bind_block(const pack::Block& block, Mask mask);
    void bind_attribute(const pack::Port& attribute);

    Library& library_;
    const pack::Reader& reader_;
    pack::Edition edition_;
    Program program_;
    const CanvasInputs& inputs_;
    std::map<std::string, unsigned> objects_;  // textures and buffers, by what they are for
    void (*draw_arrays_)(unsigned, int, int);
};

}  // namespace shv::tool
