find_package(benchmark REQUIRED)

add_executable(kernel_bench)
lpexplain_sources(kernel_bench jobs.cpp kernels.cpp main.cpp)
target_link_libraries(kernel_bench PRIVATE lpexplain lpexplain_internal benchmark::benchmark)
