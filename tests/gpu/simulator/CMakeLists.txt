# ptx/ interprets kernels. cuda/ stands in for the CUDA runtime, cuBLAS and cuSOLVER.
add_library(gpu_simulator STATIC)
add_subdirectory(ptx)
add_subdirectory(cuda)
target_include_directories(gpu_simulator PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_include_directories(gpu_simulator SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(gpu_simulator PUBLIC fmt::fmt PRIVATE nlohmann_json::nlohmann_json)
# Without traps to keep, choices between floats become vector blends.
target_compile_options(gpu_simulator PRIVATE -fno-trapping-math)

# lpexplain_simulate(<target> <architecture>)
# Makes a target's CUDA code run in the simulator. A call that the simulator lacks fails to link.
function(lpexplain_simulate target architecture)
  set_target_properties(${target} PROPERTIES
    CUDA_ARCHITECTURES ${architecture}-virtual CUDA_RUNTIME_LIBRARY None)
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--no-compress>)
  target_link_libraries(${target} PRIVATE gpu_simulator)
  target_link_options(${target} PRIVATE LINKER:--no-undefined)
endfunction()

# The oldest GPU, with the least shared memory, and the newest, with other warp instructions.
foreach(architecture 75 90)
  lpexplain_cuda_module(simulated_sm${architecture})
  lpexplain_simulate(simulated_sm${architecture} ${architecture})
  set_target_properties(simulated_sm${architecture} PROPERTIES PREFIX "")
  add_dependencies(test_gpus simulated_sm${architecture})
endforeach()
target_compile_definitions(test_gpus INTERFACE LPEXPLAIN_SIMULATORS="${CMAKE_CURRENT_BINARY_DIR}")

add_subdirectory(checks)
