add_library(shv_context STATIC context.cpp)
target_include_directories(shv_context PUBLIC ..)
target_link_libraries(shv_context PRIVATE ${CMAKE_DL_LIBS})

if(SHADERVARIANTS_DEVELOP)
    # For the tests, the demo and the benchmarks.
    find_package(OpenGL REQUIRED COMPONENTS OpenGL)
    add_library(shv_headless INTERFACE)
    target_link_libraries(shv_headless INTERFACE shv_context OpenGL::OpenGL)
endif()
