# Turns the CUDA module on where there is a toolkit for it.

# Debian 12's CMake 3.25.1 marks nvToolsExt, which CUDA 13 lacks, as deprecated for projects that
# require 3.25, and fails.
macro(lpexplain_find_toolkit need)
  set(lpexplain_minimum ${CMAKE_MINIMUM_REQUIRED_VERSION})
  set(CMAKE_MINIMUM_REQUIRED_VERSION 3.24)
  find_package(CUDAToolkit 13 ${need})
  set(CMAKE_MINIMUM_REQUIRED_VERSION ${lpexplain_minimum})
endmacro()

if(NOT DEFINED LPEXPLAIN_CUDA)
  lpexplain_find_toolkit(QUIET)
  if(NOT CUDAToolkit_FOUND)
    message(NOTICE "No CUDA 13 toolkit was found: building for the CPU only")
  endif()
endif()
option(LPEXPLAIN_CUDA "Build the CUDA module" ${CUDAToolkit_FOUND})
option(LPEXPLAIN_KERNEL_RESOURCES "Print each CUDA kernel's registers and spills" OFF)

if(LPEXPLAIN_CUDA)
  lpexplain_find_toolkit(REQUIRED)
  if(NOT DEFINED CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
  endif()
  # Machine code for Turing, Ampere and Ada, and Hopper. Later GPUs compile the PTX.
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 CACHE STRING "The GPUs to build for")
  enable_language(CUDA)
endif()

# lpexplain_cuda_module(<target>)
# The back end as a module, less its libraries: NVIDIA's for the product, a simulator's for the tests.
function(lpexplain_cuda_module target)
  add_library(${target} MODULE ${PROJECT_SOURCE_DIR}/kernels/cuda/module.cu)
  set_target_properties(${target} PROPERTIES CUDA_STANDARD 17 CUDA_VISIBILITY_PRESET hidden)
  target_include_directories(${target} PRIVATE
    $<TARGET_PROPERTY:lpexplain_internal,INTERFACE_INCLUDE_DIRECTORIES>)
  # Thrust would otherwise compile each algorithm a second time, for lists of over 2^32 items.
  target_compile_definitions(${target} PRIVATE THRUST_FORCE_32_BIT_OFFSET_TYPE)
  # --fmad=false: a tree's cuts must round as the CPU's do.
  target_compile_options(${target} PRIVATE
    --expt-relaxed-constexpr --fmad=false -lineinfo -Xcompiler=-Wall,-Wextra)
endfunction()
