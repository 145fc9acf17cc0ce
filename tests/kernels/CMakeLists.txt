lpexplain_test(conformance SOURCES conformance.cpp embedding_test.cpp forests_test.cpp
  matching_test.cpp matrices_test.cpp solvers_test.cpp LIBRARIES host_gpu)
