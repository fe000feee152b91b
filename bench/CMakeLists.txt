find_package(Threads REQUIRED)
find_package(glslang CONFIG REQUIRED)
find_package(benchmark CONFIG REQUIRED)

add_executable(enumerate enumerate.cpp)
target_link_libraries(enumerate PRIVATE glslang::glslang glslang::glslang-default-resource-limits xxHash::inline
                      Threads::Threads)

shadervariants_add_library(timed_shaders PROJECT shaders/shadervariants.toml)
add_executable(call_bench call_bench.cpp)
target_link_libraries(call_bench PRIVATE shadervariants_runtime shadervariants_pack shv_headless benchmark::benchmark)

add_executable(runtime_bench runtime_bench.cpp)
target_link_libraries(runtime_bench PRIVATE timed_shaders shv_headless benchmark::benchmark)

add_executable(frame_bench frame_bench.cpp frames_from_c.c)
target_link_libraries(frame_bench PRIVATE timed_shaders shv_headless)

find_package(glm CONFIG REQUIRED)
add_executable(first_draw_bench first_draw_bench.cpp ../demo/scene.cpp)
target_include_directories(first_draw_bench PRIVATE ../demo)
target_link_libraries(first_draw_bench PRIVATE example_shaders shv_headless glm::glm)
