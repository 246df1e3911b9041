# What `cmake --install` and `cpack` deliver.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/vrw)

install(TARGETS vrw vrw-opt EXPORT vrw-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/vrw TYPE INCLUDE)
install(FILES tools/vrw-opt/vrw-opt.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES tools/vrw-opt/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME vrw-opt)
install(DIRECTORY docs TYPE DOC USE_SOURCE_PERMISSIONS)
install(FILES README.md LICENSE TYPE DOC)

install(EXPORT vrw-targets NAMESPACE vrw:: DESTINATION ${package_dir})
# A cross build may use the host's package, for its program. Every release keeps what earlier ones offered.
write_basic_package_version_file(vrw-config-version.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES tools/package/vrw-config.cmake tools/package/vrw-kernels.cmake
              ${PROJECT_BINARY_DIR}/vrw-config-version.cmake DESTINATION ${package_dir})

# Relative paths keep the file right under any prefix.
file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(tools/package/vrw.pc.in vrw.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/vrw.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The vrw project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON) # the least libc6 that has the program's symbols
include(CPack)
