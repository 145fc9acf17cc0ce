find_package(EXPAT REQUIRED)
lpexplain_test(report
  SOURCES
    axis_test.cpp
    browser.cpp
    formats_test.cpp
    output_file_test.cpp
    page_test.cpp
    picture_test.cpp
    plot_test.cpp
  LIBRARIES EXPAT::EXPAT nlohmann_json::nlohmann_json)
