# A game as a user would write it. ROUTE says how it gets shadervariants, and FROM where.
cmake_minimum_required(VERSION 3.22)
project(game LANGUAGES C CXX)

if(ROUTE STREQUAL "subdirectory")
    add_subdirectory("${FROM}" shadervariants)
elseif(ROUTE STREQUAL "fetch")
    include(FetchContent)
    FetchContent_Declare(shadervariants GIT_REPOSITORY "${FROM}" GIT_TAG main)
    FetchContent_MakeAvailable(shadervariants)
else()
    find_package(shadervariants REQUIRED)
endif()

shadervariants_add_library(game_shaders PROJECT shaders/shadervariants.toml)
add_executable(game game.cpp)
target_link_libraries(game PRIVATE game_shaders)

shadervariants_add_library(loose_shaders PROJECT shaders/shadervariants.toml PACK_FILE assets/game.shvpack)
add_executable(c_game game.c)
target_link_libraries(c_game PRIVATE loose_shaders)

shadervariants_add_export(exported LIBRARY game_shaders TO "300 es" OUTPUT "es shaders" SHARDS 3 OPTIONS --no-cache)
