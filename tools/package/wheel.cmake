# What the wheel delivers. The program itself goes on the PATH, so no Python starts before it.
install(TARGETS vrw-opt DESTINATION ${SKBUILD_SCRIPTS_DIR})

set(share ${SKBUILD_DATA_DIR}/share)
install(FILES tools/vrw-opt/vrw-opt.1 DESTINATION ${share}/man/man1)
install(FILES tools/vrw-opt/completion.bash DESTINATION ${share}/bash-completion/completions RENAME vrw-opt)
install(DIRECTORY docs DESTINATION ${share}/doc/vrw)
install(FILES README.md LICENSE DESTINATION ${share}/doc/vrw)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(vrw-config-version.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES tools/package/vrw-config.cmake tools/package/vrw-kernels.cmake
              ${PROJECT_BINARY_DIR}/vrw-config-version.cmake DESTINATION ${share}/cmake/vrw)
install(FILES tools/package/wheel-targets.cmake DESTINATION ${share}/cmake/vrw RENAME vrw-targets.cmake)
