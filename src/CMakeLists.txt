file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
set(torch_sources ${sources})
list(FILTER sources EXCLUDE REGEX "/src/(train/torch|data/arrow|data/codecs)/")
list(FILTER torch_sources INCLUDE REGEX "/src/train/torch/")

add_library(crtr SHARED ${sources})
set_target_properties(crtr PROPERTIES SOVERSION 2)
crtr_unify(crtr)
crtr_embed(crtr recipes/*/*.toml experiments/*.toml src/analysis/page/*)
target_include_directories(crtr PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(crtr PUBLIC cxx_std_20)
target_compile_options(crtr PRIVATE -fno-semantic-interposition -fvisibility-inlines-hidden)
# Unlike Clang, GCC at -O2 would leave loops over a board's cells scalar.
target_compile_options(crtr PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
set_source_files_properties(core/plugin.cpp PROPERTIES COMPILE_DEFINITIONS
  CRTR_LIBRARY_FILE="${CMAKE_SHARED_LIBRARY_PREFIX}{}${CMAKE_SHARED_LIBRARY_SUFFIX}")

if(CRTR_FUZZ)
  set_source_files_properties(core/memory_meter.cpp PROPERTIES COMPILE_DEFINITIONS CRTR_SANITIZED)
endif()

# The internal headers, which the command, the tests and the benchmarks use too.
add_library(crtr_internal INTERFACE)
target_include_directories(crtr_internal INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(crtr_internal INTERFACE
  fmt::fmt hwy::hwy nlohmann_json::nlohmann_json Threads::Threads)
target_include_directories(crtr SYSTEM PRIVATE ${CRTR_ZIP_HEADERS})
target_link_libraries(crtr PRIVATE
  crtr_internal Crc32c::crc32c Eigen3::Eigen HighFive::HighFive hwy::hwy_contrib ICU::uc pugixml::pugixml
  tomlplusplus::tomlplusplus ${CRTR_ZIP_LIBRARY} ${CMAKE_DL_LIBS})

crtr_compile_as_kernels(engine/kernels.cpp io/halves.cpp jobshop/expander.cpp train/torch/fused/kernels.cpp)

# What is loaded only when it is needed.
set(plugins)

if(CRTR_ARROW)
  # Arrow's own CMake package would ask for the cloud libraries that it was built with.
  find_path(CRTR_ARROW_HEADERS parquet/arrow/reader.h REQUIRED)
  find_library(CRTR_LIBRARY_arrow arrow REQUIRED)
  find_library(CRTR_LIBRARY_parquet parquet REQUIRED)
  add_library(crtr_arrow SHARED data/arrow/read.cpp data/arrow/write.cpp)
  crtr_unify(crtr_arrow)
  target_include_directories(crtr_arrow SYSTEM PRIVATE ${CRTR_ARROW_HEADERS})
  target_link_libraries(crtr_arrow PRIVATE
    crtr crtr_internal ${CRTR_LIBRARY_parquet} ${CRTR_LIBRARY_arrow})
  list(APPEND plugins crtr_arrow)
endif()

if(CRTR_CODECS)
  add_library(crtr_codecs SHARED data/codecs/codecs.cpp)
  target_compile_definitions(crtr_codecs PRIVATE ZLIB_CONST)
  target_link_libraries(crtr_codecs PRIVATE crtr_internal)
  foreach(name IN ITEMS blosc lzf zstd zlib)
    string(REPLACE zlib z library ${name})
    find_path(CRTR_HEADERS_${name} ${name}.h PATH_SUFFIXES liblzf REQUIRED)
    find_library(CRTR_LIBRARY_${name} ${library} REQUIRED)
    target_include_directories(crtr_codecs SYSTEM PRIVATE ${CRTR_HEADERS_${name}})
    target_link_libraries(crtr_codecs PRIVATE ${CRTR_LIBRARY_${name}})
  endforeach()
  list(APPEND plugins crtr_codecs)
endif()

if(CRTR_TRAIN)
  list(APPEND plugins crtr_torch)
  # LibTorch's own CMake package would ask for the whole CUDA toolkit, of which nothing is needed.
  find_path(CRTR_TORCH_HEADERS ATen/ATen.h REQUIRED)
  foreach(name IN ITEMS torch torch_cpu c10)
    find_library(CRTR_LIBRARY_${name} ${name} REQUIRED)
    list(APPEND torch_libraries ${CRTR_LIBRARY_${name}})
  endforeach()
  add_library(crtr_torch SHARED ${torch_sources})
  crtr_unify(crtr_torch)
  target_include_directories(crtr_torch SYSTEM PUBLIC ${CRTR_TORCH_HEADERS})
  # No symbol comes from libtorch itself, but it is what loads the CUDA kernels.
  target_link_options(crtr_torch PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--no-as-needed>)
  target_link_libraries(crtr_torch PUBLIC crtr crtr_internal ${torch_libraries})
  # at::parallel_for is inline, and without OpenMP it runs on one thread.
  find_package(OpenMP REQUIRED COMPONENTS CXX)
  target_link_libraries(crtr_torch PRIVATE OpenMP::OpenMP_CXX)
  # With these headers, and a CUDA build of LibTorch, steps can be recorded as graphs.
  find_path(CRTR_CUDA_HEADERS cuda_runtime_api.h NO_CMAKE_SYSTEM_PATH NO_SYSTEM_ENVIRONMENT_PATH
    PATH_SUFFIXES ../targets/x86_64-linux/include ../targets/sbsa-linux/include)
  find_library(CRTR_LIBRARY_torch_cuda torch_cuda)
  if(CRTR_CUDA_HEADERS AND CRTR_LIBRARY_torch_cuda)
    target_include_directories(crtr_torch SYSTEM PRIVATE ${CRTR_CUDA_HEADERS})
    # A wheel's back end must load beside a torch with no CUDA too, and finds these on first use.
    if(NOT CRTR_WHEEL)
      target_link_libraries(crtr_torch PRIVATE ${CRTR_LIBRARY_torch_cuda})
    endif()
  endif()
endif()

set(CRTR_PLUGINS ${plugins} PARENT_SCOPE)
