# vrw_add_kernels(NAME SOURCES a.mlir ... [DISPATCH generic neoverse-v2 ...] [OPTIONS --bare-pointers ...])
#
# Makes a static AArch64 library NAME. Whatever links it can include a.h, also as NAME/a.h.

include_guard(GLOBAL)
cmake_policy(VERSION 3.21)

# Builds vrw-opt for this machine, from the sources that a cross build has fetched.
function(_vrw_build_host_program result)
  get_target_property(source vrw::vrw-opt SOURCE_DIR)
  get_target_property(build vrw::vrw-opt BINARY_DIR)
  set(${result} ${build}/host/bin/vrw-opt PARENT_SCOPE)
  if(TARGET vrw-host-program)
    return()
  endif()
  # The cross compiler's settings must not reach it, and a generator of several configurations would move the program.
  string(REPLACE " Multi-Config" "" generator ${CMAKE_GENERATOR})
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  include(ExternalProject)
  ExternalProject_Add(vrw-host-program
    SOURCE_DIR ${source}
    BINARY_DIR ${build}/host
    CONFIGURE_COMMAND ${CMAKE_COMMAND} -E env --unset=CC --unset=CFLAGS --unset=LDFLAGS --unset=CMAKE_TOOLCHAIN_FILE
                      ${CMAKE_COMMAND} -G ${generator} -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM} <SOURCE_DIR>
    BUILD_COMMAND ${CMAKE_COMMAND} -E env --unset=MAKEFLAGS
                  ${CMAKE_COMMAND} --build <BINARY_DIR> --target vrw-opt --parallel ${cores}
    BUILD_ALWAYS ON # or it would not notice another version of the sources
    BUILD_BYPRODUCTS ${build}/host/bin/vrw-opt
    INSTALL_COMMAND "")
endfunction()

# A vrw-opt that runs on this machine, as a path or a target.
function(_vrw_host_program result)
  get_target_property(is_installed vrw::vrw-opt IMPORTED)
  if(VRW_OPT_EXECUTABLE)
    set(program ${VRW_OPT_EXECUTABLE})
  elseif(is_installed)
    get_target_property(program vrw::vrw-opt LOCATION)
    execute_process(COMMAND ${program} --version RESULT_VARIABLE cannot_run OUTPUT_QUIET ERROR_QUIET)
    if(cannot_run)
      find_program(VRW_OPT_EXECUTABLE vrw-opt NO_CMAKE_PATH NO_CMAKE_ENVIRONMENT_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED)
      set(program ${VRW_OPT_EXECUTABLE})
    endif()
  elseif(CMAKE_HOST_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$" AND NOT CMAKE_CROSSCOMPILING)
    set(program vrw-opt)
  else()
    _vrw_build_host_program(program)
  endif()
  set(${result} ${program} PARENT_SCOPE)
endfunction()

# The command that assembles. It is the project's own compiler, so that the project need not enable the language ASM.
function(_vrw_assembler result target language)
  separate_arguments(words UNIX_COMMAND "${CMAKE_${language}_COMPILER_ARG1}") # the rest of CC="ccache gcc"
  set(assembler ${CMAKE_${language}_COMPILER} ${words})
  if(CMAKE_${language}_FLAGS MATCHES "(^| )--?target[= ]+([^ ]+)")
    list(APPEND assembler --target=${CMAKE_MATCH_2})
  elseif(CMAKE_${language}_COMPILER_ID MATCHES Clang AND CMAKE_${language}_COMPILER_TARGET)
    list(APPEND assembler --target=${CMAKE_${language}_COMPILER_TARGET})
  endif()
  if(APPLE AND CMAKE_OSX_ARCHITECTURES STREQUAL arm64)
    list(APPEND assembler -arch arm64)
  endif()
  execute_process(COMMAND ${assembler} -dumpmachine OUTPUT_VARIABLE machine OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT machine MATCHES "^(aarch64|arm64)(-|$)" OR machine MATCHES "windows|mingw")
    message(FATAL_ERROR "vrw_add_kernels makes little-endian AArch64 code for ELF or Mach-O, but the ${language} "
                        "compiler is for '${machine}'")
  endif()
  set(${result} ${assembler} PARENT_SCOPE)
  if(CMAKE_SYSTEM_NAME MATCHES "^(iOS|tvOS|visionOS)$" OR machine MATCHES "-(ios|tvos|xros)")
    set(${target} arm64-apple-ios PARENT_SCOPE)
  elseif(machine MATCHES "apple|darwin|macos")
    set(${target} arm64-apple-macos PARENT_SCOPE)
  else()
    set(${target} aarch64-linux-gnu PARENT_SCOPE)
  endif()
endfunction()

function(vrw_add_kernels name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;DISPATCH;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR "Usage: vrw_add_kernels(NAME SOURCES a.mlir ... [DISPATCH cpu ...] [OPTIONS flag ...])")
  endif()

  set(language C)
  if(NOT CMAKE_C_COMPILER_LOADED)
    set(language CXX)
  endif()
  _vrw_assembler(assembler target ${language})
  list(PREPEND arg_OPTIONS --target=${target})
  if(arg_DISPATCH)
    list(JOIN arg_DISPATCH , cpus)
    list(APPEND arg_OPTIONS --dispatch=${cpus})
  endif()
  _vrw_host_program(program)
  set(parent ${CMAKE_CURRENT_BINARY_DIR}/${name}.vrw)
  set(folder ${parent}/${name})
  file(MAKE_DIRECTORY ${folder})
  set(outputs)
  foreach(source IN LISTS arg_SOURCES)
    get_filename_component(source ${source} ABSOLUTE)
    get_filename_component(stem ${source} NAME_WLE)
    set(base ${folder}/${stem})
    if(${base}.h IN_LIST outputs)
      message(FATAL_ERROR "Two sources of ${name} would both give ${stem}.h")
    endif()
    add_custom_command(
      OUTPUT ${base}.o ${base}.h
      BYPRODUCTS ${base}.s
      COMMAND ${program} ${source} ${arg_OPTIONS} --emit=aarch64 -o ${base}.s --header=${base}.h
      COMMAND ${assembler} -c ${base}.s -o ${base}.o
      DEPENDS ${source} ${program}
      COMMENT "Compiling the kernels of ${stem}"
      VERBATIM)
    list(APPEND outputs ${base}.o ${base}.h)
  endforeach()

  add_library(${name} STATIC ${outputs})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE ${language})
  target_include_directories(${name} INTERFACE $<BUILD_INTERFACE:${folder}> $<BUILD_INTERFACE:${parent}>)
  target_link_libraries(${name} INTERFACE m)
  if(TARGET vrw-host-program)
    add_dependencies(${name} vrw-host-program)
  endif()
endfunction()
