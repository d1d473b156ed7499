file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(crtr_command ${sources})
crtr_unify(crtr_command)
set_target_properties(crtr_command PROPERTIES OUTPUT_NAME crtr)
target_link_libraries(crtr_command PRIVATE crtr crtr_internal CLI11::CLI11)
target_compile_definitions(crtr_command PRIVATE CRTR_VERSION="${PROJECT_VERSION}")
# Only printing is hot, and optimising CLI11 takes a minute.
target_compile_options(crtr_command PRIVATE -O0)
set_source_files_properties(console.cpp PROPERTIES COMPILE_OPTIONS -O2)

# The command with all that it may load. A solve on the CPU needs only the command.
add_custom_target(crtr_programs DEPENDS crtr_command ${CRTR_PLUGINS})

if(CRTR_MPI)
  find_package(MPI REQUIRED COMPONENTS C)
  add_library(crtr_mpi SHARED mpi/mpi_cluster.cpp)
  target_include_directories(crtr_mpi PRIVATE .)
  target_compile_definitions(crtr_mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  target_link_libraries(crtr_mpi PRIVATE crtr crtr_internal MPI::MPI_C)
  add_dependencies(crtr_programs crtr_mpi)
endif()
