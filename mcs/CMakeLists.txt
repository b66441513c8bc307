add_compile_options(${STRICT_WARNINGS})
