find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module
  ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

if(SKBUILD_SABI_COMPONENT)
  set(stable STABLE_ABI)
  set(suffix -abi3)
endif()
file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
nanobind_add_module(crtr_python NB_SUPPRESS_WARNINGS ${stable} ${sources})
crtr_unify(crtr_python)
target_compile_options(nanobind-static${suffix} PRIVATE -Wno-shadow)
target_link_libraries(crtr_python PRIVATE crtr crtr_internal)
target_compile_definitions(crtr_python PRIVATE CRTR_VERSION="${PROJECT_VERSION}")
if(CRTR_PLUGINS)
  add_dependencies(crtr_python ${CRTR_PLUGINS})
endif()

# The build tree's python/ folder can go on PYTHONPATH.
set(package ${CMAKE_CURRENT_BINARY_DIR}/crtr)
set_target_properties(crtr_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS crtr/*.py crtr/*.pyi crtr/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(module IN LISTS modules ITEMS ${CMAKE_CURRENT_SOURCE_DIR}/crtr/_video)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()

set(CRTR_PYTHON_FOLDER
  lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages/crtr
  CACHE STRING "Where the Python package is installed, relative to the prefix")
file(RELATIVE_PATH to_library /prefix/${CRTR_PYTHON_FOLDER} /prefix/lib)
# One search path for both trees, as in cmake/install.cmake. The second entry is the build's.
set_target_properties(crtr_python PROPERTIES BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH "${CRTR_ORIGIN}/${to_library};${CRTR_ORIGIN}/../../lib" INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS crtr_python LIBRARY DESTINATION ${CRTR_PYTHON_FOLDER})
install(FILES ${modules} DESTINATION ${CRTR_PYTHON_FOLDER})
install(DIRECTORY crtr/_video DESTINATION ${CRTR_PYTHON_FOLDER} FILES_MATCHING PATTERN *.py)
