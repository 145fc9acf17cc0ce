lpexplain_sources(gpu_simulator allocation.cpp control_instructions.cpp float_instructions.cpp
  integer_instructions.cpp kernel_builder.cpp launch.cpp memory_instructions.cpp
  move_instructions.cpp parser.cpp)
