find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
find_package(Threads REQUIRED)
find_package(glslang CONFIG REQUIRED)

add_library(shv_headless_gl STATIC support/gl_context.cpp)
target_include_directories(shv_headless_gl PUBLIC .)
target_link_libraries(shv_headless_gl PUBLIC OpenGL::OpenGL OpenGL::EGL)

add_library(shv_test_support STATIC support/test_project.cpp oracle/comparison.cpp oracle/generator.cpp
            oracle/mutator.cpp oracle/oracle.cpp)
target_link_libraries(shv_test_support PUBLIC shadervariants_tool shv_headless_gl glslang::glslang
                      glslang::glslang-default-resource-limits)
target_compile_definitions(shv_test_support PUBLIC SHV_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_executable(differential oracle/differential.cpp)
target_link_libraries(differential PRIVATE shv_test_support)
