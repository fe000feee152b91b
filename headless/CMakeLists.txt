# For the tests, the demo and the benchmarks.
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
add_library(shv_headless STATIC gl_context.cpp)
target_include_directories(shv_headless PUBLIC ..)
target_link_libraries(shv_headless PUBLIC OpenGL::OpenGL OpenGL::EGL)
