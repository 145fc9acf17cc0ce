lpexplain_sources(lpexplain
  block_meter.cpp
  blocks.cpp
  column_terms.cpp
  parity.cpp
  prediction.cpp
  shedding.cpp)
