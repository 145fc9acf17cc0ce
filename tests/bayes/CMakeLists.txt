lpexplain_test(bayes
  SOURCES bayes_table_test.cpp classifier_test.cpp saved_classifier_test.cpp scikit_learn_test.cpp
  LIBRARIES nlohmann_json::nlohmann_json)
