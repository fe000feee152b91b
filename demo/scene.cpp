#include "scene.hpp"

#include <numbers>
#include <stdexcept>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_precision.hpp>

namespace demo {
namespace {

namespace uniforms = example::uniforms;
namespace attributes = example::attributes;

constexpr int bone_count = 8;
constexpr float column_height = 2.4F;
constexpr int shadow_size = 1024;
constexpr glm::vec3 sky{0.62F, 0.72F, 0.84F};

struct Vertex {
    glm::vec3 position;
    glm::vec3 normal;
    glm::vec2 uv;
    glm::vec4 bones;
    glm::vec4 weights;
};

Vertex floor_vertex(glm::vec2 at) {
    return {{40 * at.x - 20, 0, 20 - 40 * at.y}, {0, 1, 0}, at * 10.F, {}, {1, 0, 0, 0}};
}

Vertex column_vertex(glm::vec2 at) {
    const float angle = 2 * std::numbers::pi_v<float> * at.x;
    const glm::vec3 outward(std::sin(angle), 0, std::cos(angle));
    const float along = at.y * (bone_count - 1);
    const float bone = std::min(std::floor(along), bone_count - 2.F);
    const float radius = 0.42F * std::sqrt(1 - at.y);
    return {outward * radius + glm::vec3(0, column_height * at.y, 0),
            outward,
            at * 3.F,
            {bone, bone + 1, 0, 0},
            {1 - (along - bone), along - bone, 0, 0}};
}

std::array<glm::mat4, bone_count> sway(float phase) {
    std::array<glm::mat4, bone_count> bones{};
    glm::mat4 chain(1);
    for (int i = 0; i < bone_count; ++i) {
        const glm::vec3 joint(0, column_height * static_cast<float>(i - 1) / (bone_count - 1), 0);
        const float bend = i == 0 ? 0 : 0.3F * std::sin(phase - 0.6F * static_cast<float>(i));
        chain = glm::translate(glm::rotate(glm::translate(chain, joint), bend, {0.3F, 0, 1}), -joint);
        bones[static_cast<std::size_t>(i)] = chain;
    }
    return bones;
}

/// Tiles, of which every other one has a round hole in its alpha.
GLuint make_pattern() {
    constexpr int size = 128;
    std::vector<glm::u8vec4> texels;
    for (int y = 0; y < size; ++y) {
        for (int x = 0; x < size; ++x) {
            const bool is_dark = (x < size / 2) != (y < size / 2);
            const float from_centre = glm::length(glm::vec2(x % (size / 2), y % (size / 2)) - size / 4.F);
            texels.emplace_back(glm::u8vec3(is_dark ? 166 : 255), is_dark && from_centre < size / 5.F ? 0 : 255);
        }
    }
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    return texture;
}

void bind_texture(int unit, GLuint texture) {
    if (unit < 0) return;
    glActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(unit));
    glBindTexture(GL_TEXTURE_2D, texture);
}

void bind_attribute(int location, GLint size, std::size_t offset) {
    if (location < 0) return;
    glEnableVertexAttribArray(static_cast<GLuint>(location));
    const auto* start = reinterpret_cast<const void*>(offset);  // NOLINT(performance-no-int-to-ptr): as GL wants it
    glVertexAttribPointer(static_cast<GLuint>(location), size, GL_FLOAT, GL_FALSE, sizeof(Vertex), start);
}

}  // namespace

Scene::Scene(shv::Library& shaders) : shaders_(shaders), pattern_(make_pattern()) {
    glGenVertexArrays(1, &vertex_array_);
    const Mesh column = upload_surface(32, 48, true);
    objects_ = {{upload_surface(1, 1, false), {}, {0.8F, 0.8F, 0.72F, 1}, example::SKIN | example::CUTOUT},
                {column, {-1.4F, 0, 0.2F}, {0.95F, 0.4F, 0.25F, 1}, 0},
                {column, {0.1F, 0, -1.2F}, {0.3F, 0.75F, 0.45F, 1}, 0},
                {column, {1.3F, 0, 0.7F}, {0.35F, 0.5F, 0.95F, 1}, 0}};

    glGenTextures(1, &shadow_map_);
    glBindTexture(GL_TEXTURE_2D, shadow_map_);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, shadow_size, shadow_size, 0, GL_DEPTH_COMPONENT,
                 GL_UNSIGNED_INT, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glGenFramebuffers(1, &shadow_target_);
    glBindFramebuffer(GL_FRAMEBUFFER, shadow_target_);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, shadow_map_, 0);
    glDrawBuffers(1, std::array<GLenum, 1>{GL_NONE}.data());
    glReadBuffer(GL_NONE);

    // Values belong to the program, so these are set once for all its variants.
    const glm::vec3 sun = glm::normalize(glm::vec3(-0.7F, 0.9F, 0.55F));
    const glm::mat4 from_sun = glm::ortho(-6.F, 6.F, -6.F, 6.F, -30.F, 30.F) * glm::lookAt(sun, {}, glm::vec3(0, 1, 0));
    shaders_.hold(example::programs::depth).set(uniforms::u_view_projection, from_sun);
    const shv::Values mesh = shaders_.hold(example::programs::mesh);
    mesh.set(uniforms::u_light_view_projection, from_sun);
    mesh.set(uniforms::u_ambient, glm::vec3(0.3F, 0.32F, 0.38F));
    mesh.set(uniforms::u_fog_color, sky);
    mesh.set(uniforms::u_fog_density, 0.09F);
    const std::array<glm::vec3, 4> directions{sun, {1, 0, 0}, {0, 0, -1}, {0, 0, 1}};
    const std::array<glm::vec3, 4> colors{
        {{0.95F, 0.9F, 0.75F}, {0.5F, 0.25F, 0.1F}, {0.2F, 0.3F, 0.5F}, {0.1F, 0.1F, 0.15F}}};
    for (std::size_t i = 0; i < uniforms::u_lights.size(); ++i) {
        mesh.set(uniforms::u_lights[i].direction, directions[i]);
        mesh.set(uniforms::u_lights[i].color, colors[i]);
    }
}

Scene::Mesh Scene::upload_surface(int columns, int rows, bool is_column) {
    std::vector<Vertex> vertices;
    for (int cell = 0; cell < columns * rows; ++cell) {
        for (const glm::ivec2 corner : {glm::ivec2{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}}) {
            const glm::vec2 at =
                glm::vec2(glm::ivec2(cell % columns, cell / columns) + corner) / glm::vec2(columns, rows);
            vertices.push_back(is_column ? column_vertex(at) : floor_vertex(at));
        }
    }
    Mesh mesh{0, static_cast<GLsizei>(vertices.size())};
    glGenBuffers(1, &mesh.vertices);
    glBindBuffer(GL_ARRAY_BUFFER, mesh.vertices);
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(std::span(vertices).size_bytes()), vertices.data(),
                 GL_STATIC_DRAW);
    return mesh;
}

void Scene::draw_objects(shv::Program program, shv::Mask effects, float seconds) {
    const shv::Values values = shaders_.hold(program);
    for (const Object& object : objects_) {
        // One block of setters serves both programs and every variant.
        values.set(uniforms::u_model, glm::translate(glm::mat4(1), object.position));
        values.set(uniforms::u_bones, sway(1.5F * seconds + 1.7F * object.position.x));
        values.set(uniforms::u_color, object.color);
        const shv::Variant shader = shaders_.use(program, effects & ~object.effects_off);
        if (!shader) throw std::runtime_error(shader.error());
        bind_texture(shader.unit(uniforms::u_diffuse), pattern_);
        bind_texture(shader.unit(uniforms::u_shadow_map), shadow_map_);

        glBindBuffer(GL_ARRAY_BUFFER, object.mesh.vertices);
        bind_attribute(shader.attribute(attributes::a_position), 3, offsetof(Vertex, position));
        bind_attribute(shader.attribute(attributes::a_normal), 3, offsetof(Vertex, normal));
        bind_attribute(shader.attribute(attributes::a_uv), 2, offsetof(Vertex, uv));
        bind_attribute(shader.attribute(attributes::a_bones), 4, offsetof(Vertex, bones));
        bind_attribute(shader.attribute(attributes::a_weights), 4, offsetof(Vertex, weights));
        glDrawArrays(GL_TRIANGLES, 0, object.mesh.count);
    }
}

void Scene::draw(shv::Mask effects, float seconds, GLuint framebuffer, glm::ivec4 viewport) {
    glBindVertexArray(vertex_array_);
    glEnable(GL_DEPTH_TEST);
    if ((effects & example::SHADOW_MAP) != 0) {
        glBindFramebuffer(GL_FRAMEBUFFER, shadow_target_);
        glViewport(0, 0, shadow_size, shadow_size);
        glClear(GL_DEPTH_BUFFER_BIT);
        // Nothing is drawn on the map's rim, so all that lies beyond it is lit.
        glScissor(1, 1, shadow_size - 2, shadow_size - 2);
        glEnable(GL_SCISSOR_TEST);
        draw_objects(example::programs::depth, effects, seconds);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(viewport.x, viewport.y, viewport.z, viewport.w);
    glScissor(viewport.x, viewport.y, viewport.z, viewport.w);
    glEnable(GL_SCISSOR_TEST);
    glClearColor(sky.r, sky.g, sky.b, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);

    const float aspect = static_cast<float>(viewport.z) / static_cast<float>(std::max(viewport.w, 1));
    const glm::mat4 camera = glm::perspective(0.75F, aspect, 0.1F, 60.F) *
                             glm::lookAt(glm::vec3(0.4F, 2.6F, 5.6F), {0.1F, 0.9F, 0}, {0, 1, 0});
    shaders_.hold(example::programs::mesh).set(uniforms::u_view_projection, camera);
    draw_objects(example::programs::mesh, effects, seconds);
}

GLuint make_framebuffer(glm::ivec2 size) {
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (const auto& [format, attachment] :
         {std::pair(GL_RGBA8, GL_COLOR_ATTACHMENT0), {GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT}}) {
        GLuint buffer = 0;
        glGenRenderbuffers(1, &buffer);
        glBindRenderbuffer(GL_RENDERBUFFER, buffer);
        glRenderbufferStorage(GL_RENDERBUFFER, format, size.x, size.y);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    }
    return framebuffer;
}

}  // namespace demo
