find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(NOT CRTR_TRAIN)
  list(FILTER sources EXCLUDE REGEX "/(torch_[^/]*|engine_test.cpp)$")
endif()
add_library(crtr_fuzz_targets STATIC
  fuzz/targets.cpp fuzz/shops_and_tours.cpp ../cli/answers.cpp ../cli/outputs.cpp)
target_link_libraries(crtr_fuzz_targets PUBLIC crtr crtr_internal)
target_compile_options(crtr_fuzz_targets PRIVATE -O0)
if(CRTR_FUZZ)
  add_executable(crtr_fuzz fuzz/main.cpp)
  target_link_options(crtr_fuzz PRIVATE -fsanitize=fuzzer)
  # It replaces operator new, as the sanitizer must.
  list(FILTER sources EXCLUDE REGEX "/allocation_test.cpp$")
else()
  add_library(crtr_fuzz OBJECT EXCLUDE_FROM_ALL fuzz/main.cpp)  # Shows it to the linters.
endif()
target_link_libraries(crtr_fuzz PRIVATE crtr_fuzz_targets)

add_library(crtr_arm_tests OBJECT EXCLUDE_FROM_ALL arm/recorded_outputs.cpp)  # For the linters too.
target_include_directories(crtr_arm_tests PRIVATE .)
target_link_libraries(crtr_arm_tests PRIVATE crtr crtr_internal GTest::gtest)

add_executable(crtr_tests ${sources})
target_link_libraries(crtr_tests PRIVATE crtr_fuzz_targets GTest::gtest_main)
target_compile_definitions(crtr_tests PRIVATE CRTR_SOURCE="${PROJECT_SOURCE_DIR}")
# The library does the heavy work, and unoptimised tests build several times faster.
target_compile_options(crtr_tests PRIVATE -O0)
crtr_unify(crtr_tests)
set_source_files_properties(allocation_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(CRTR_TRAIN)
  target_link_libraries(crtr_tests PRIVATE crtr_torch)
endif()
add_test(NAME library COMMAND crtr_tests)
