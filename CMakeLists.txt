cmake_minimum_required(VERSION 3.25)
project(crtr VERSION 0.2.0 LANGUAGES C CXX)

option(CRTR_TRAIN "Build the LibTorch back end, which training needs" ON)
option(CRTR_MPI "Let the command share its work among MPI ranks" ON)
option(CRTR_ARROW "Read and write Parquet and Arrow files" ON)
option(CRTR_CODECS "Unpack Blosc, zstd, LZF and gzip in Zarr and HDF5 files" ON)
option(CRTR_PYTHON "Build the Python module" OFF)
option(CRTR_WHEEL "Build for ./run wheel, to need no new C++ library where it is installed" OFF)
option(CRTR_TESTS "Build the tests and benchmarks" OFF)
option(CRTR_FUZZ "Build with Clang's sanitizers, and the fuzzer" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
# GCC would spend a tenth of its time on collecting its own garbage.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=524288>)

if(CRTR_FUZZ)
  add_compile_options(-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
    -fsanitize-coverage-ignorelist=${PROJECT_SOURCE_DIR}/tests/fuzz/untraced.txt)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

if(CRTR_WHEEL)
  # Hidden, since a process may hold the system's C++ library too.
  add_link_options(-static-libstdc++ LINKER:--exclude-libs,libstdc++.a)
  link_libraries(gcc)  # Its static half has the 16-bit floats that older systems lack.
endif()

find_package(CLI11 REQUIRED)
find_package(Crc32c REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(HighFive REQUIRED)
find_package(hwy REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)

# libzip's own CMake package insists on command-line tools that distributions leave out.
find_library(CRTR_ZIP_LIBRARY zip REQUIRED)
find_path(CRTR_ZIP_HEADERS zip.h REQUIRED)

include(cmake/embed.cmake)
include(cmake/kernels.cmake)
include(cmake/unity.cmake)
add_subdirectory(src)
add_subdirectory(cli)
include(cmake/install.cmake)
if(CRTR_TRAIN)
  include(cmake/backend.cmake)
endif()

if(CRTR_PYTHON)
  add_subdirectory(python)
endif()

if(CRTR_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
  # The example is a project of its own. This shows it to the linters.
  add_executable(warehouse EXCLUDE_FROM_ALL examples/warehouse/warehouse.cpp)
  target_link_libraries(warehouse PRIVATE crtr)
endif()
