# The engine alone with its tests, for ./run arm to build for aarch64.
cmake_minimum_required(VERSION 3.25)
project(crtr_arm LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
include(${root}/cmake/kernels.cmake)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
set(INSTALL_GTEST OFF)
add_subdirectory(${GTEST_SOURCE} gtest EXCLUDE_FROM_ALL SYSTEM)

file(GLOB_RECURSE engine CONFIGURE_DEPENDS ${root}/src/encoders/*.cpp ${root}/src/engine/*.cpp)
set(others core/choice core/fail core/library_folder core/plugin core/state_store core/watch data/observations
  io/halves model/model text/strings text/user_names)
list(TRANSFORM others REPLACE .+ ${root}/src/\\0.cpp)
add_executable(engine_tests ${engine} ${others}
  ../engine_test.cpp ../tiles_test.cpp recorded_outputs.cpp)
crtr_compile_as_kernels(${root}/src/engine/kernels.cpp ${root}/src/io/halves.cpp)
target_include_directories(engine_tests PRIVATE ${root}/include ${root}/src ${root}/tests)
target_compile_definitions(engine_tests PRIVATE CRTR_LIBRARY_FILE="lib{}.so")
# What the engine does not use of those files needs other libraries.
target_compile_options(engine_tests PRIVATE -Wall -Wextra -Werror -Wno-missing-field-initializers
  -Wno-psabi -ffunction-sections)
target_link_options(engine_tests PRIVATE LINKER:--gc-sections)
target_link_libraries(engine_tests PRIVATE fmt::fmt hwy::hwy GTest::gtest_main)
