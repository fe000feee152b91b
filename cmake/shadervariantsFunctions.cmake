# A build step of <owner> that runs the tool. The tool leaves unchanged outputs alone, so that nothing recompiles; the
# stamp shows that it has run, and the depfile says when it must run again.
function(_shadervariants_add_step owner stamp tool)
    cmake_parse_arguments(PARSE_ARGV 3 arg "" "COMMENT;WORKING_DIRECTORY" "ARGUMENTS;BYPRODUCTS;DEPENDS")
    set(path "${CMAKE_CURRENT_BINARY_DIR}/${stamp}")
    set(outputs "${path}.stamp")
    set(forget)
    if(CMAKE_GENERATOR MATCHES "Makefiles")
        list(APPEND outputs "${path}.d")  # so that the step runs again if the depfile is deleted
        # CMake only ever adds to what it has read from depfiles, so a file that is gone would rerun the step for ever.
        set(forget COMMAND "${CMAKE_COMMAND}" -E rm -f
                   "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${owner}.dir/compiler_depend.internal")
    endif()
    cmake_policy(PUSH)
    cmake_policy(SET CMP0116 NEW)
    add_custom_command(
        OUTPUT ${outputs}
        BYPRODUCTS ${arg_BYPRODUCTS}
        COMMAND "${tool}" ${arg_ARGUMENTS} --quiet --depfile "${path}.d" --depfile-target "${stamp}.stamp"
        ${forget}
        COMMAND "${CMAKE_COMMAND}" -E touch "${path}.stamp"
        DEPENDS "${tool}" ${arg_DEPENDS}
        DEPFILE "${path}.d"
        WORKING_DIRECTORY "${arg_WORKING_DIRECTORY}"
        COMMENT "${arg_COMMENT}"
        VERBATIM)
    cmake_policy(POP)
endfunction()

# After the project's name has changed, the game must not go on compiling against the old header.
function(_shadervariants_remove_other_names folder name pack_file)
    file(GLOB stamps "${folder}/*.stamp")
    foreach(stamp IN LISTS stamps)
        cmake_path(GET stamp STEM old)
        if(old STREQUAL name)
            continue()
        endif()
        execute_process(COMMAND "${CMAKE_COMMAND}" -E compare_files "${folder}/${old}.shvpack" "${pack_file}"
                        RESULT_VARIABLE differs OUTPUT_QUIET ERROR_QUIET)
        if(NOT differs)
            file(REMOVE "${pack_file}")
        endif()
        foreach(ending shvpack json hpp h shvpack.cpp stamp)
            file(REMOVE "${folder}/${old}.${ending}")
        endforeach()
    endforeach()
endfunction()

# shadervariants_add_library(<target> PROJECT <file> [PACK_FILE <path>] [OPTIONS <build options>...])
#
# Makes a static library that has the project's generated headers and the runtime. The pack is embedded in it, or with
# PACK_FILE copied to that path instead. docs/cmake.md has the details.
function(shadervariants_add_library target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "PROJECT;PACK_FILE" "OPTIONS")
    if(NOT arg_PROJECT OR arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "usage: shadervariants_add_library(<target> PROJECT <file> [PACK_FILE <path>] [OPTIONS ...])")
    endif()
    get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    if(NOT "CXX" IN_LIST languages)
        message(FATAL_ERROR "the shadervariants runtime is C++: add CXX to the LANGUAGES of project()")
    endif()
    if(SHADERVARIANTS_HOST_TOOL)
        set(tool "${SHADERVARIANTS_HOST_TOOL}")
    elseif(TARGET shadervariants::shadervariants AND NOT CMAKE_CROSSCOMPILING)
        set(tool shadervariants::shadervariants)
    else()
        message(FATAL_ERROR "set SHADERVARIANTS_HOST_TOOL to a shadervariants executable that runs on this machine")
    endif()

    # The outputs are named after the project, and CMake must know them now.
    cmake_path(ABSOLUTE_PATH arg_PROJECT NORMALIZE)
    if(NOT EXISTS "${arg_PROJECT}")
        message(FATAL_ERROR "cannot find the project file ${arg_PROJECT}")
    endif()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${arg_PROJECT}")
    file(STRINGS "${arg_PROJECT}" lines ENCODING UTF-8 REGEX "^[ \t]*[\"']?name[\"']?[ \t]*=")
    if(NOT lines MATCHES "=[ \t]*[\"']([A-Za-z0-9_-]+)[\"']")
        message(FATAL_ERROR "${arg_PROJECT} needs a line like: name = \"game\"")
    endif()
    set(name "${CMAKE_MATCH_1}")
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.shaders")
    set(stem "${folder}/${name}")
    if(MSVC)
        list(PREPEND arg_OPTIONS --errfmt msvc)
    endif()

    set(outputs "${stem}.shvpack" "${stem}.json" "${stem}.hpp" "${stem}.h" "${stem}.shvpack.cpp")
    if(arg_PACK_FILE)
        cmake_path(ABSOLUTE_PATH arg_PACK_FILE BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
        list(APPEND arg_OPTIONS --copy-pack "${arg_PACK_FILE}")
        list(APPEND outputs "${arg_PACK_FILE}")
    endif()
    _shadervariants_remove_other_names("${folder}" "${name}" "${arg_PACK_FILE}")

    _shadervariants_add_step(${target}_build "${target}.shaders/${name}" "${tool}"
        ARGUMENTS build "${arg_PROJECT}" -o "${folder}" ${arg_OPTIONS}
        BYPRODUCTS ${outputs}
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
        COMMENT "Building shader variants for ${target}")
    add_custom_target(${target}_build DEPENDS "${stem}.stamp")
    set_target_properties(${target}_build PROPERTIES SHADERVARIANTS_TOOL "${tool}" SHADERVARIANTS_STEM "${stem}")

    if(arg_PACK_FILE)
        add_library(${target} INTERFACE)
    else()
        add_library(${target} STATIC "${stem}.shvpack.cpp")
        target_link_libraries(${target} PRIVATE shadervariants::runtime)
        set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    endif()
    add_dependencies(${target} ${target}_build)
    target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${folder}>")
    target_link_libraries(${target} INTERFACE shadervariants::runtime)
endfunction()

# shadervariants_add_export(<target> LIBRARY <library> TO <format> OUTPUT <folder> [SHARDS <count>] [MASKS <file>]
#                           [OPTIONS <export options>...])
#
# Makes a target that exports the variants of a library from shadervariants_add_library. Each shard is a build step.
function(shadervariants_add_export target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "LIBRARY;TO;OUTPUT;SHARDS;MASKS" "OPTIONS")
    if(NOT arg_SHARDS)
        set(arg_SHARDS 1)
    endif()
    if(NOT TARGET "${arg_LIBRARY}_build" OR NOT arg_TO OR NOT arg_OUTPUT OR NOT arg_SHARDS GREATER 0 OR arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "usage: shadervariants_add_export(<target> LIBRARY <library> TO <format> OUTPUT <folder> "
                            "[SHARDS <count>] [MASKS <file>] [OPTIONS ...])")
    endif()
    get_target_property(tool ${arg_LIBRARY}_build SHADERVARIANTS_TOOL)
    get_target_property(stem ${arg_LIBRARY}_build SHADERVARIANTS_STEM)
    cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
    string(REGEX REPLACE "/$" "" place "${arg_OUTPUT}")
    get_property(other GLOBAL PROPERTY "SHADERVARIANTS_EXPORT_TO ${place}")
    if(other)
        message(FATAL_ERROR "${other} and ${target} both export to ${arg_OUTPUT}; give each a folder of its own")
    endif()
    set_property(GLOBAL PROPERTY "SHADERVARIANTS_EXPORT_TO ${place}" ${target})

    set(depends "${stem}.shvpack")
    if(arg_MASKS)
        cmake_path(ABSOLUTE_PATH arg_MASKS NORMALIZE)
        list(APPEND arg_OPTIONS --masks "${arg_MASKS}")
        # This is for a list that another step writes. CMake cannot spell a colon for Make, and the depfile has it too.
        if(NOT arg_MASKS MATCHES "..:")
            list(APPEND depends "${arg_MASKS}")
        endif()
    endif()

    set(stamps)
    foreach(shard RANGE 1 ${arg_SHARDS})
        list(APPEND stamps "${CMAKE_CURRENT_BINARY_DIR}/${target}.shards/${shard}.stamp")
        _shadervariants_add_step(${target} "${target}.shards/${shard}" "${tool}"
            ARGUMENTS export "${stem}.shvpack" --to "${arg_TO}" -o "${arg_OUTPUT}" --shard ${shard}/${arg_SHARDS}
                      ${arg_OPTIONS}
            DEPENDS ${depends}
            WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
            COMMENT "Exporting shard ${shard} of ${arg_SHARDS} for ${target}")
    endforeach()
    add_custom_target(${target} ALL DEPENDS ${stamps})
    add_dependencies(${target} ${arg_LIBRARY}_build)
endfunction()
