# The GPU benchmark's host program, where there is CUDA: `cmake --build build --target ptx-launch`
find_path(CUDA_INCLUDE_DIR cuda.h PATHS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES include)
find_library(CUDA_DRIVER_LIBRARY cuda PATHS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES lib64/stubs lib/stubs)
if(CUDA_INCLUDE_DIR AND CUDA_DRIVER_LIBRARY)
  add_executable(ptx-launch EXCLUDE_FROM_ALL bench/ptx/launch.c)
  target_include_directories(ptx-launch SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
  target_link_libraries(ptx-launch PRIVATE ${CUDA_DRIVER_LIBRARY})
  # The toolkit's library is a stub: at run time the driver's must be found.
  set_target_properties(ptx-launch PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin SKIP_BUILD_RPATH ON)
endif()

# `cmake --build build --target check` runs every test. A plain build needs none of their packages.
find_library(CMOCKA_LIBRARY cmocka)
find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_program(LIT lit)
add_custom_target(unit-tests)
if(NOT LIT)
  add_custom_target(check COMMAND ${CMAKE_COMMAND} -E echo "The tests need lit: see test/run" COMMAND false)
  return()
endif()

set(run_unit_tests ${CMAKE_COMMAND} -E echo "Skipping the unit tests: they need cmocka")
if(CMOCKA_LIBRARY AND CMOCKA_INCLUDE_DIR)
  set(run_unit_tests ${CMAKE_CTEST_COMMAND} --output-on-failure)
  file(GLOB unit_sources CONFIGURE_DEPENDS unit/*_test.c)
endif()
if(APPLE) # whose linker cannot wrap malloc
  list(FILTER unit_sources EXCLUDE REGEX out_of_memory_test)
endif()
foreach(source IN LISTS unit_sources)
  cmake_path(GET source STEM name)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src ${CMOCKA_INCLUDE_DIR})
  target_link_libraries(${name} PRIVATE vrw_parts ${CMOCKA_LIBRARY})
  add_dependencies(unit-tests ${name})
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

if(TARGET threads_test)
  target_link_options(threads_test PRIVATE -pthread)
endif()
if(TARGET out_of_memory_test)
  target_sources(out_of_memory_test PRIVATE ${PROJECT_SOURCE_DIR}/src/support/arena.c)
  target_compile_definitions(out_of_memory_test PRIVATE VRW_SEPARATE_ALLOCATIONS)
  target_link_options(out_of_memory_test PRIVATE LINKER:--wrap=malloc,--wrap=free)
endif()

add_custom_target(check
  COMMAND ${LIT} --succinct --verbose --param build=${PROJECT_BINARY_DIR} --param sanitize=${VRW_SANITIZE}
          ${CMAKE_CURRENT_SOURCE_DIR}
  COMMAND ${run_unit_tests}
  DEPENDS vrw vrw-opt unit-tests
  USES_TERMINAL)
