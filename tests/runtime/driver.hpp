// The driver that the runtime's tests run on, which SHV_TEST_DRIVER names; tests/CMakeLists.txt lists them.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "fixture.hpp"
#include "headless/gl_context.hpp"

namespace shv::testing {

struct Dialect {
    Program program;
    bool has_blocks;
    bool has_locations;  ///< on this driver
};

struct Driver {
    headless::Api api;
    std::string version;  ///< what GL_VERSION starts with, where the test depends on it
    std::vector<Dialect> dialects;
    bool has_glsl_400;
};

const Driver& driver();

/// What the runtime has asked of GL through `counting_loader`.
struct Calls {
    int queries = 0;
    int uploads = 0;  ///< of float and vec4 values
    int compiles = 0;
};
Calls& calls();
void* counting_loader(const char* name);

using Pixel = std::array<int, 4>;

/// A context that draws into one pixel. Fails the test if GL has an error at the end.
class RuntimeTest : public ::testing::Test {
protected:
    RuntimeTest() { open_context(); }
    void TearDown() override { EXPECT_EQ(glGetError(), GL_NO_ERROR); }

    void open_context();
    Library create(Options options = {}, Bytes pack = fixture::pack());
    static Pixel draw(int position = 0);

    /// Uses a variant of one of the `paint` programs, with all that it needs to draw.
    static Variant use(Library& library, Program program, Mask mask);

    Program main_ = driver().dialects[0].program;
    std::vector<std::string> reports_;
    std::optional<headless::GlContext> context_;
};

}  // namespace shv::testing
