cmake_minimum_required(VERSION 3.21)
project(vrw VERSION 0.2.0 DESCRIPTION "A small compiler for MLIR's vector dialect" LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_UNITY_BUILD OFF) # files have static functions of the same names
add_compile_options(
  $<$<CONFIG:>:-O2> # optimised unless a build type says otherwise
  -UNDEBUG          # a failed assert is better than wrong code
  -fno-fast-math    # whatever flags a project that fetches this one has
  -ffp-contract=off # the same float results on every host
  -Wall -Wextra -Wno-missing-field-initializers)

# Unwind tables would be an eighth of the program. With -g, a debugger gets its own.
if(NOT VRW_SANITIZE)
  add_compile_options("$<$<NOT:$<CONFIG:Debug>>:-fno-asynchronous-unwind-tables;-fno-unwind-tables>")
endif()

# GCC 12 takes `(x >> n & 1) == y` for a comparison with 0 when it picks x86's bt instruction.
include(CheckCCompilerFlag)
check_c_compiler_flag(-mtune-ctrl=^use_bt VRW_CAN_AVOID_BT)
if(VRW_CAN_AVOID_BT)
  add_compile_options(-mtune-ctrl=^use_bt)
endif()

# It also clears small structures with x86's `rep stos`, which takes longer to start than memset to finish.
check_c_compiler_flag(-mstringop-strategy=libcall VRW_CAN_AVOID_REP)
if(VRW_CAN_AVOID_REP)
  add_compile_options(-mstringop-strategy=libcall)
endif()

set(VRW_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
if(VRW_SANITIZE)
  add_compile_options(-fsanitize=${VRW_SANITIZE} -fno-sanitize-recover=all -DVRW_SEPARATE_ALLOCATIONS)
  add_link_options(-fsanitize=${VRW_SANITIZE})
endif()

# All of the library, with its inner symbols still visible: the program and the unit tests link this.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
add_library(vrw_parts STATIC ${library_sources})
target_include_directories(vrw_parts PUBLIC include PRIVATE src)
target_compile_definitions(vrw_parts PRIVATE VRW_VERSION="${PROJECT_VERSION}")
target_compile_options(vrw_parts PRIVATE -fno-lto) # library.cmake needs machine code
target_link_libraries(vrw_parts PUBLIC m)
set_target_properties(vrw_parts PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

# These folders are large, and take little of a run. Optimised for size they are a quarter smaller, and a compilation
# takes about 1% more instructions.
set(cold_folders api lower/flow lower/gpu lower/math lower/memory lower/ops lower/products patterns ptx)
list(TRANSFORM cold_folders REPLACE ".+" "src/\\0/*.c" OUTPUT_VARIABLE cold_patterns)
file(GLOB_RECURSE cold_sources ${cold_patterns})
set_source_files_properties(${cold_sources} PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-Os>)

include(tools/package/library.cmake)

# The program runs for about a millisecond. At a fixed address, its tables need no relocating first.
file(GLOB tool_sources CONFIGURE_DEPENDS tools/vrw-opt/*.c)
add_executable(vrw-opt ${tool_sources})
add_executable(vrw::vrw-opt ALIAS vrw-opt)
target_include_directories(vrw-opt PRIVATE src)
target_compile_definitions(vrw-opt PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(vrw-opt PRIVATE vrw_parts)
target_link_options(vrw-opt PRIVATE $<$<PLATFORM_ID:Linux>:-no-pie>)
set_target_properties(vrw-opt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(tools/package/vrw-kernels.cmake)
if(PROJECT_IS_TOP_LEVEL AND SKBUILD)
  include(tools/package/wheel.cmake)
elseif(PROJECT_IS_TOP_LEVEL)
  include(tools/package/install.cmake)
  enable_testing()
  add_subdirectory(test)
elseif(CMAKE_CROSSCOMPILING) # most such projects need only the host's program
  set_target_properties(vrw_parts vrw vrw-opt PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
