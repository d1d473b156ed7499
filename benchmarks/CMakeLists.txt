if(CRTR_TRAIN)
  add_executable(crtr_benchmark EXCLUDE_FROM_ALL main.cpp peak.cpp matrix_rate.cpp)
  target_include_directories(crtr_benchmark PRIVATE .)
  target_link_libraries(crtr_benchmark PRIVATE crtr_torch)
  set_source_files_properties(peak.cpp PROPERTIES
    COMPILE_OPTIONS -Wno-ignored-attributes
    COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(HWY_ALL_SVE|HWY_RVV)")
endif()
