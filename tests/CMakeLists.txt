find_package(Threads REQUIRED)
find_package(glslang CONFIG REQUIRED)
find_package(glm CONFIG REQUIRED)
find_package(Vulkan REQUIRED)
find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

add_library(shv_test_support STATIC support/test_project.cpp oracle/comparison.cpp oracle/generator.cpp
            oracle/mutator.cpp oracle/oracle.cpp)
target_include_directories(shv_test_support PUBLIC .)
target_link_libraries(shv_test_support PUBLIC shadervariants_tool shv_headless glslang::glslang
                      glslang::glslang-default-resource-limits)
target_compile_definitions(shv_test_support PUBLIC SHV_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_executable(differential oracle/differential.cpp)
target_link_libraries(differential PRIVATE shv_test_support)

file(GLOB tool_tests CONFIGURE_DEPENDS tool/*.cpp)
add_executable(tool_tests ${tool_tests})
target_link_libraries(tool_tests PRIVATE shv_test_support GTest::gmock_main)
target_compile_options(tool_tests PRIVATE -O0)  # tests only call the libraries, and compile much sooner
gtest_discover_tests(tool_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                     PROPERTIES ENVIRONMENT MESA_SHADER_CACHE_DISABLE=true)

# Only compiled here, so that they keep up with the code; tests/fuzz/run links and runs them.
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/*.cpp)
add_library(fuzz_targets OBJECT ${fuzzers})
target_link_libraries(fuzz_targets PRIVATE shadervariants_tool)
target_compile_options(fuzz_targets PRIVATE -O0)

shadervariants_add_library(fixture_shaders PROJECT runtime/shaders/shadervariants.toml)
shadervariants_add_library(portable_shaders PROJECT runtime/portable/shadervariants.toml)
file(GLOB runtime_tests CONFIGURE_DEPENDS runtime/*.cpp runtime/*.c)
add_executable(runtime_tests ${runtime_tests})
target_link_libraries(runtime_tests PRIVATE fixture_shaders portable_shaders shv_test_support glm::glm GTest::gmock_main)
target_compile_options(runtime_tests PRIVATE -O0)

# Mesa poses as each kind of driver. It has program binaries only with its own cache on.
function(add_runtime_test driver)
    add_test(NAME runtime.${driver} COMMAND runtime_tests)
    set(environment SHV_TEST_DRIVER=${driver} "MESA_SHADER_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/mesa-cache"
                    MESA_SHADER_CACHE_DISABLE=false ${ARGN})
    set_tests_properties(runtime.${driver} PROPERTIES ENVIRONMENT "${environment}")
endfunction()
set(no_es31 "-GL_ARB_ES3_1_compatibility -GL_ARB_ES3_2_compatibility")
add_runtime_test(core)
add_runtime_test(compatibility)
add_runtime_test(macos MESA_GL_VERSION_OVERRIDE=4.1 MESA_GLSL_VERSION_OVERRIDE=410
    "MESA_EXTENSION_OVERRIDE=-GL_ARB_explicit_uniform_location -GL_ARB_shading_language_420pack -GL_ARB_ES3_compatibility ${no_es31}")
add_runtime_test(es2 MESA_GLES_VERSION_OVERRIDE=2.0)
add_runtime_test(es30 MESA_GLES_VERSION_OVERRIDE=3.0 "MESA_EXTENSION_OVERRIDE=${no_es31}")
add_runtime_test(es31 MESA_GLES_VERSION_OVERRIDE=3.1)

add_executable(draw_vulkan vulkan/draw_vulkan.cpp)
target_link_libraries(draw_vulkan PRIVATE Vulkan::Vulkan)
target_compile_options(draw_vulkan PRIVATE -O0 -Wno-missing-field-initializers)  # Vulkan's structs are mostly zeros

# Debian's packages for Python belong to its own interpreter, which need not be the first on the PATH.
find_program(PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB scripts CONFIGURE_DEPENDS cli/test_*.py)
foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    add_test(NAME cli.${name} COMMAND "${PYTHON}" -B "${script}")
    set_tests_properties(cli.${name} PROPERTIES ENVIRONMENT "SHV_BUILD_DIR=${PROJECT_BINARY_DIR}")
endforeach()
set_tests_properties(cli.test_cmake PROPERTIES COST 1000)  # by far the longest, so it starts first
