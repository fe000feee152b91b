include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/shadervariants")

set_target_properties(shadervariants_pack PROPERTIES EXPORT_NAME pack)
install(TARGETS shadervariants_runtime shadervariants_pack EXPORT shadervariants)
if(TARGET shadervariants)
    # A glslang outside the system's folders, as conda's is, must still be found after installing.
    set_target_properties(shadervariants PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS shadervariants EXPORT shadervariants)
endif()
install(DIRECTORY runtime/include/ DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT shadervariants NAMESPACE shadervariants:: FILE shadervariantsTargets.cmake DESTINATION "${package_dir}")
write_basic_package_version_file(shadervariantsConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/shadervariantsConfig.cmake cmake/shadervariantsFunctions.cmake
              "${PROJECT_BINARY_DIR}/shadervariantsConfigVersion.cmake" DESTINATION "${package_dir}")
install(DIRECTORY shaders/ DESTINATION "${CMAKE_INSTALL_DATADIR}/shadervariants/example")
install(DIRECTORY docs/ DESTINATION "${CMAKE_INSTALL_DOCDIR}")

set(CPACK_GENERATOR TGZ)
include(CPack)
