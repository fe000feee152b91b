add_library(shadervariants_runtime STATIC
    src/binary_cache.cpp src/blank_draw.cpp src/block_queries.cpp src/c_api.cpp src/defines.cpp src/driver_log.cpp
    src/editions.cpp src/gl.cpp src/library.cpp src/linker.cpp src/reload.cpp src/slots.cpp src/state.cpp
    src/uploads.cpp src/variant.cpp src/warm_up.cpp
    src/cost/benchmark.cpp src/cost/c_api.cpp src/cost/plan.cpp src/cost/statistics.cpp src/cost/table.cpp
    src/cost/timers.cpp)
add_library(shadervariants::runtime ALIAS shadervariants_runtime)
target_include_directories(shadervariants_runtime PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(shadervariants_runtime PRIVATE shadervariants_pack $<BUILD_INTERFACE:xxHash::inline>)
target_compile_features(shadervariants_runtime PUBLIC cxx_std_20)
set_target_properties(shadervariants_runtime PROPERTIES EXPORT_NAME runtime)

# Both go into games, which may be shared libraries and may have neither exceptions nor RTTI.
foreach(target shadervariants_runtime shadervariants_pack)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti)
    endif()
endforeach()
