lpexplain_sources(lpexplain cluster.cpp eigenvectors.cpp rotation.cpp)
