add_library(lpexplain_cuda MODULE module.cu)
set_target_properties(lpexplain_cuda PROPERTIES
  CUDA_STANDARD 17
  CUDA_VISIBILITY_PRESET hidden
  BUILD_RPATH ${CUDAToolkit_LIBRARY_DIR}
  INSTALL_RPATH ${CUDAToolkit_LIBRARY_DIR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/lpexplain)
target_include_directories(lpexplain_cuda PRIVATE
  $<TARGET_PROPERTY:lpexplain_internal,INTERFACE_INCLUDE_DIRECTORIES>)

# --fmad=false: a tree's cuts must round as the CPU's do. With warnings as errors, a kernel that spills
# registers or indexes local memory fails the build.
target_compile_options(lpexplain_cuda PRIVATE
  --expt-relaxed-constexpr --fmad=false -lineinfo --threads=0
  -Xptxas=--warn-on-spills,--warn-on-local-memory-usage -Xcompiler=-Wall,-Wextra
  $<$<BOOL:${LPEXPLAIN_KERNEL_RESOURCES}>:--resource-usage>)

# The driver comes first, so that loading fails at once without one, before cuBLAS is mapped.
target_link_libraries(lpexplain_cuda PRIVATE
  -Wl,--push-state,--no-as-needed CUDA::cuda_driver -Wl,--pop-state CUDA::cublas CUDA::cusolver)
