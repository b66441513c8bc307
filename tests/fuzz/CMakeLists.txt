# Every build compiles the target, so that it cannot rot. Only the build that tests/fuzz/run makes has libFuzzer.
add_library(fuzz_target OBJECT il.c listing.c result.c symbols.c target.c)
target_compile_options(fuzz_target PRIVATE -Werror)
target_link_libraries(fuzz_target PUBLIC jitrr_mcs jitrr_report)

add_executable(test_fuzz_target test_fuzz_target.c)
target_link_libraries(test_fuzz_target PRIVATE fuzz_target unit_support)
add_dependencies(unit_tests test_fuzz_target)
add_test(NAME test_fuzz_target COMMAND test_fuzz_target)

if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzz_collection)
  target_link_libraries(fuzz_collection PRIVATE fuzz_target)
  target_link_options(fuzz_collection PRIVATE -fsanitize=fuzzer)
endif()
