add_library(shadervariants_pack STATIC src/masks.cpp src/open.cpp src/text.cpp src/variant_list.cpp)
target_include_directories(shadervariants_pack PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(shadervariants_pack PRIVATE $<BUILD_INTERFACE:xxHash::inline>)
target_compile_features(shadervariants_pack PUBLIC cxx_std_20)
