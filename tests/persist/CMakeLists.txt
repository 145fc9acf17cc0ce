lpexplain_test(persist
  SOURCES saved_classifier_test.cpp saved_explanation_test.cpp saved_model_test.cpp
  LIBRARIES nlohmann_json::nlohmann_json)
