# The library looks for models in ../share/crtr/models, so the build tree has the same layout.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/crtr)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/models ${PROJECT_BINARY_DIR}/share/crtr/models SYMBOLIC)
# What reads videos is in Python. A checkout brings an interpreter for it.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/python/crtr/_video ${PROJECT_BINARY_DIR}/share/crtr/_video SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scripts/python.sh ${PROJECT_BINARY_DIR}/share/crtr/python SYMBOLIC)
install(DIRECTORY python/crtr/_video DESTINATION share/crtr FILES_MATCHING PATTERN *.py)

set(programs crtr_command ${CRTR_PLUGINS})
if(CRTR_MPI)
  list(APPEND programs crtr_mpi)
endif()
if(APPLE)
  set(CRTR_ORIGIN @loader_path)
else()
  set(CRTR_ORIGIN $ORIGIN)
endif()
# CMake pads a build's own search path with an empty entry, which would load libraries from whatever
# folder the command is run in.
set_target_properties(crtr ${programs} PROPERTIES BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH ${CRTR_ORIGIN}/../lib INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS ${programs} RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(DIRECTORY models DESTINATION share/crtr)
if(CRTR_WHEEL)
  # A wheel holds no links, and is not for C++ programs.
  install(TARGETS crtr LIBRARY DESTINATION lib NAMELINK_SKIP)
  return()
endif()
install(TARGETS crtr EXPORT crtr LIBRARY DESTINATION lib)
install(DIRECTORY include/crtr DESTINATION include)

# The public headers need no other package, so the exported target is the whole configuration.
include(CMakePackageConfigHelpers)
write_basic_package_version_file(crtr-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT crtr NAMESPACE crtr:: FILE crtr-targets.cmake DESTINATION lib/cmake/crtr)
file(CONFIGURE OUTPUT crtr-config.cmake @ONLY
  CONTENT "include(\${CMAKE_CURRENT_LIST_DIR}/crtr-targets.cmake)\n")
install(FILES ${PROJECT_BINARY_DIR}/crtr-config.cmake ${PROJECT_BINARY_DIR}/crtr-config-version.cmake
  DESTINATION lib/cmake/crtr)
