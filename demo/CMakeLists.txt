find_package(glfw3 CONFIG REQUIRED)
find_package(glm CONFIG REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)

shadervariants_add_library(example_shaders PROJECT ../shaders/shadervariants.toml)
add_executable(demo main.cpp scene.cpp sheet.cpp)
target_link_libraries(demo PRIVATE example_shaders shv_headless glfw glm::glm "${STB_LIBRARY}")
