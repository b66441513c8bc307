add_executable(print_lines print_lines.c)
target_compile_options(print_lines PRIVATE -Werror)
target_link_libraries(print_lines PRIVATE jitrr_symbols)
