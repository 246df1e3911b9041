# A user's project. It fetches vrw if VRW_URL is set, and compiles KERNEL if that is.
cmake_minimum_required(VERSION 3.21)
project(user C)

if(VRW_URL)
  include(FetchContent)
  FetchContent_Declare(vrw GIT_REPOSITORY ${VRW_URL} GIT_TAG main)
  FetchContent_MakeAvailable(vrw)
else()
  find_package(vrw 0.1 REQUIRED)
endif()

add_executable(client client.c)
target_link_libraries(client vrw::vrw)

if(KERNEL)
  vrw_add_kernels(kernels SOURCES ${KERNEL} OPTIONS --enable-arm-i8mm --bare-pointers)
  vrw_add_kernels(plain SOURCES ${KERNEL} OPTIONS --symbol-suffix=_plain --bare-pointers)
  add_executable(caller caller.c)
  target_link_libraries(caller kernels plain -static)
endif()
