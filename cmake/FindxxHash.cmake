# xxHash is used inline, so only its header is needed. Debian ships no CMake package for it.
find_path(xxHash_INCLUDE_DIR xxhash.h PATHS /usr/include /usr/local/include NO_CMAKE_FIND_ROOT_PATH)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(xxHash REQUIRED_VARS xxHash_INCLUDE_DIR)

if(xxHash_FOUND AND NOT TARGET xxHash::inline)
    # A copy in a folder of its own, so that a cross-compiler does not also see the host's other headers.
    configure_file("${xxHash_INCLUDE_DIR}/xxhash.h" "${PROJECT_BINARY_DIR}/xxhash/xxhash.h" COPYONLY)
    add_library(xxHash::inline INTERFACE IMPORTED)
    set_target_properties(xxHash::inline PROPERTIES
        INTERFACE_INCLUDE_DIRECTORIES "${PROJECT_BINARY_DIR}/xxhash"
        INTERFACE_COMPILE_DEFINITIONS XXH_INLINE_ALL)
endif()
