# The example and the cost benchmark in WebGL 2. test_webgl.py builds and runs them.
cmake_minimum_required(VERSION 3.22)
project(web_example C CXX)

add_subdirectory(../.. shadervariants)
shadervariants_add_library(example_shaders PROJECT ../../shaders/shadervariants.toml)
add_link_options(-sMAX_WEBGL_VERSION=2 -sSINGLE_FILE=1 -sALLOW_MEMORY_GROWTH=1 -sWASM_ASYNC_COMPILATION=0)

add_executable(page page.cpp ../../demo/scene.cpp ../../demo/sheet.cpp)
target_include_directories(page PRIVATE ../../demo)
target_include_directories(page SYSTEM PRIVATE "${GLM_INCLUDE_DIR}")
target_link_libraries(page PRIVATE example_shaders)

shadervariants_add_library(heavy_shaders PROJECT heavy/shadervariants.toml)
add_executable(cost cost.cpp)
target_link_libraries(cost PRIVATE heavy_shaders)
