# The library looks for models in ../share/crtr/models, so the build tree has the same layout.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/crtr)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/models ${PROJECT_BINARY_DIR}/share/crtr/models SYMBOLIC)

set(installed crtr crtr_command)
if(CRTR_TRAIN)
  list(APPEND installed crtr_torch)
endif()
if(APPLE)
  set(origin @loader_path)
else()
  set(origin $ORIGIN)
endif()
set_target_properties(${installed} PROPERTIES
  INSTALL_RPATH ${origin}/../lib INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS ${installed} RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(DIRECTORY include/crtr DESTINATION include)
install(DIRECTORY models DESTINATION share/crtr)
