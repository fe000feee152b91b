# xxHash is used inline, so only its header is needed. Debian ships no CMake package for it.
find_path(xxHash_INCLUDE_DIR xxhash.h)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(xxHash REQUIRED_VARS xxHash_INCLUDE_DIR)

if(xxHash_FOUND AND NOT TARGET xxHash::inline)
    add_library(xxHash::inline INTERFACE IMPORTED)
    set_target_properties(xxHash::inline PROPERTIES
        INTERFACE_INCLUDE_DIRECTORIES "${xxHash_INCLUDE_DIR}"
        INTERFACE_COMPILE_DEFINITIONS XXH_INLINE_ALL)
endif()
