# The back end's source goes with an installation, for python/crtr/_backend.py to build against a
# user's own torch. The build tree gets the same layout, of links.
find_file(CRTR_TORCH_VERSION_FILE NAMES torch/headeronly/version.h
  torch/csrc/api/include/torch/version.h PATHS ${CRTR_TORCH_HEADERS} NO_DEFAULT_PATH REQUIRED)
file(STRINGS ${CRTR_TORCH_VERSION_FILE} version REGEX "^#define TORCH_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM version REPLACE ".* " "")
list(JOIN version . version)
set(has_own_torch true)
if(CRTR_WHEEL)
  set(has_own_torch false)
endif()

set(backend share/crtr/backend)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/${backend}/backend.json CONTENT
  "{\"torch\": \"${version}\", \"has_own_torch\": ${has_own_torch}, \"definitions\": [\"${CRTR_TARGETS}\"]}\n")
install(FILES ${PROJECT_BINARY_DIR}/${backend}/backend.json DESTINATION ${backend})

find_path(CRTR_HEADERS_hwy hwy/highway.h REQUIRED)
find_path(CRTR_HEADERS_fmt fmt/format.h REQUIRED)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${backend}/include)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/${backend}/src SYMBOLIC)
foreach(folder IN ITEMS ${PROJECT_SOURCE_DIR}/include/crtr ${CRTR_HEADERS_hwy}/hwy ${CRTR_HEADERS_fmt}/fmt)
  cmake_path(GET folder FILENAME name)
  file(CREATE_LINK ${folder} ${PROJECT_BINARY_DIR}/${backend}/include/${name} SYMBOLIC)
  install(DIRECTORY ${folder} DESTINATION ${backend}/include PATTERN contrib EXCLUDE PATTERN tests EXCLUDE)
endforeach()
install(DIRECTORY src/core src/encoders src/engine src/io src/model src/train DESTINATION ${backend}/src
  FILES_MATCHING PATTERN *.h REGEX "/train/torch/.*\\.cpp$")
