# The wheel has the program, but not the library.
if(NOT TARGET vrw::vrw-opt)
  add_executable(vrw::vrw-opt IMPORTED)
  set_target_properties(vrw::vrw-opt PROPERTIES IMPORTED_LOCATION ${CMAKE_CURRENT_LIST_DIR}/../../../bin/vrw-opt)
endif()
