cmake_minimum_required(VERSION 3.22)
project(shadervariants VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Validates and packs every #ifdef variant of a game's GLSL shaders")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
option(SHADERVARIANTS_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
if(NOT MSVC)
    add_compile_options(-Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${SHADERVARIANTS_WERROR}>:-Werror>)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
    add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>)  # GCC bug 105329: it fires inside std::string
endif()

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(GNUInstallDirs)
find_package(xxHash REQUIRED)

add_subdirectory(pack)
add_subdirectory(tool)
add_subdirectory(tests)
