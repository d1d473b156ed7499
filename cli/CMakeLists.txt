file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(crtr_command ${sources})
set_target_properties(crtr_command PROPERTIES OUTPUT_NAME crtr)
target_link_libraries(crtr_command PRIVATE crtr crtr_internal CLI11::CLI11)
target_compile_definitions(crtr_command PRIVATE 
  CRTR_VERSION="${PROJECT_VERSION}" CRTR_MODELS="${PROJECT_SOURCE_DIR}/models")
# Nothing here is hot, and optimising CLI11 takes a minute.
target_compile_options(crtr_command PRIVATE -O0)
if(CRTR_TRAIN)
  add_dependencies(crtr_command crtr_torch)
endif()
