// Prints its pack, and why it cannot use it: there is no GL here.
#include <cstdio>

#include "game.hpp"

int main() {
    std::fwrite(game::pack().data(), 1, game::pack().size(), stdout);
    auto shaders = shv::Library::create(game::pack(), [](const char*) -> void* { return nullptr; });
    if (shaders)
        shaders->use(game::programs::lit, game::LIT).set(game::uniforms::u_color, std::array{1.F, 0.F, 0.F, 1.F});
    std::fputs(shaders.error().c_str(), stderr);
}
