add_executable(make_pumps make_pumps.cpp)
set_target_properties(make_pumps PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(make_pumps PRIVATE lpexplain lpexplain_internal)

add_test(NAME Example.IsWhatItsProgramMakes
         COMMAND sh -c "\"$0\" | cmp - \"$1\"" $<TARGET_FILE:make_pumps>
                 ${CMAKE_CURRENT_SOURCE_DIR}/pumps.csv)
