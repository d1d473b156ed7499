# The kernels keep vectors in arrays, which scalable instruction sets forbid. The other targets left
# out would add build time and no speed.
set(CRTR_TARGETS "HWY_DISABLED_TARGETS=(HWY_ALL_SVE|HWY_RVV|HWY_SSSE3|HWY_AVX3_SPR|HWY_AVX10_2)")

function(crtr_compile_as_kernels)
  set_source_files_properties(${ARGN} PROPERTIES
    COMPILE_OPTIONS "-O3;-fno-math-errno;-Wno-ignored-attributes"
    COMPILE_DEFINITIONS "${CRTR_TARGETS}")
endfunction()
