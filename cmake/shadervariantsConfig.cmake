include("${CMAKE_CURRENT_LIST_DIR}/shadervariantsTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/shadervariantsFunctions.cmake")
