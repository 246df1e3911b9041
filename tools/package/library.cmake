# What users link: the parts as one object in which only the public functions are global, so no other name can clash.
# A toolchain that cannot make such an object gets the parts as they are.
include(CheckLinkerFlag)
if(APPLE)
  check_linker_flag(C "-r;-nostdlib" VRW_CAN_PRELINK)
endif()

if(VRW_CAN_PRELINK) # Apple's linker makes hidden names local by itself
  add_executable(vrw_prelinked EXCLUDE_FROM_ALL $<TARGET_OBJECTS:vrw_parts>)
  set_target_properties(vrw_prelinked PROPERTIES LINKER_LANGUAGE C SUFFIX .o MACOSX_BUNDLE OFF)
  target_link_options(vrw_prelinked PRIVATE -r -nostdlib)
  add_custom_command(
    OUTPUT vrw.o
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:vrw_prelinked> vrw.o
    DEPENDS vrw_prelinked
    VERBATIM)
  add_library(vrw vrw.o)
elseif(NOT APPLE AND CMAKE_LINKER AND CMAKE_OBJCOPY)
  add_custom_command(
    OUTPUT vrw.o
    COMMAND ${CMAKE_LINKER} -r --whole-archive $<TARGET_FILE:vrw_parts> -o vrw.o
    COMMAND ${CMAKE_OBJCOPY} --localize-hidden vrw.o
    DEPENDS vrw_parts
    VERBATIM)
  add_library(vrw vrw.o)
else()
  add_library(vrw $<TARGET_OBJECTS:vrw_parts>)
endif()

add_library(vrw::vrw ALIAS vrw)
target_include_directories(vrw INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(vrw PRIVATE m)
set_target_properties(vrw PROPERTIES LINKER_LANGUAGE C SOVERSION 0)
