find_package(Threads REQUIRED)  # before glslang, whose Debian package needs it and does not ask
find_package(glslang CONFIG REQUIRED)
find_package(spirv_cross_core CONFIG REQUIRED)
find_package(spirv_cross_glsl CONFIG REQUIRED)
find_package(spirv_cross_reflect CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(cli|measure)/[^/]*$")
file(GLOB_RECURSE hashed CONFIGURE_DEPENDS * ../pack/*)
add_custom_command(OUTPUT embedded.cpp DEPENDS ${hashed} ../cmake/embed.cmake VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DTOOL=${CMAKE_CURRENT_SOURCE_DIR}" -DOUTPUT=embedded.cpp -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake")
add_library(shadervariants_tool STATIC ${sources} embedded.cpp)
target_include_directories(shadervariants_tool PUBLIC .)
target_link_libraries(shadervariants_tool
    PUBLIC shadervariants_pack xxHash::inline nlohmann_json::nlohmann_json Threads::Threads
    PRIVATE glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits
            spirv-cross-reflect spirv-cross-glsl spirv-cross-core)
# Only the headers: loading the shared library costs more than reading a project file.
target_include_directories(shadervariants_tool SYSTEM PRIVATE
                           $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)

target_precompile_headers(shadervariants_tool PRIVATE <algorithm> <bitset> <deque> <filesystem> <functional> <map>
                          <memory_resource> <mutex> <optional> <set> <span> <thread> <unordered_map> <xxhash.h>)

# `bench` uses the runtime as a game does, so it is part of the executable and not of the compiler.
file(GLOB cli_sources CONFIGURE_DEPENDS commands/cli/*.cpp commands/measure/*.cpp)
add_executable(shadervariants ${cli_sources})
add_executable(shadervariants::shadervariants ALIAS shadervariants)
target_link_libraries(shadervariants PRIVATE shadervariants_tool shadervariants_runtime shv_context CLI11::CLI11)
target_include_directories(shadervariants SYSTEM PRIVATE "${STB_INCLUDE_DIR}")
target_compile_definitions(shadervariants PRIVATE SHV_VERSION="${PROJECT_VERSION}")
get_target_property(glslang_kind glslang::glslang TYPE)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND glslang_kind STREQUAL "STATIC_LIBRARY")
    # Starts a millisecond sooner. A shared glslang would bring a second copy of the C++ library.
    target_link_options(shadervariants PRIVATE -static-libstdc++ -static-libgcc)
endif()
