# The simulator's own tests: that it computes as PTX defines, and reports each kind of fault.
lpexplain_test(simulator SOURCES instructions_test.cpp)
target_sources(simulator_test PRIVATE faults_test.cu)
set_target_properties(simulator_test PROPERTIES CUDA_STANDARD 17)
target_compile_options(simulator_test PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>)
lpexplain_simulate(simulator_test 90)
