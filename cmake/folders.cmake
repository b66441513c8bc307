# Each folder is a target, which names the folders that it may use. Those of the shim are in shim.cmake.

add_folder(jitrr_support shared/support USES jitrr_interface jitrr_metadata ${JANSSON} ${CRYPTO} ${THREADS} ${GNU_FUNCTIONS})
add_folder(jitrr_dotnet shared/dotnet USES jitrr_support)
add_folder(jitrr_symbols shared/symbols USES jitrr_support ${ZLIB})
add_folder(jitrr_collection shared/collection USES jitrr_support ${ZLIB} ${LIBZIP})

add_folder(jitrr_launch record/launch USES jitrr_control jitrr_collection jitrr_dotnet)

add_folder(jitrr_jit replay/jit USES jitrr_collection jitrr_dotnet ${CMAKE_DL_LIBS})
add_folder(jitrr_answers replay/answers USES jitrr_jit)
add_folder(jitrr_pool replay/pool USES jitrr_answers m)
add_folder(jitrr_run replay/run USES jitrr_pool)
add_folder(jitrr_result replay/result USES jitrr_run)
add_folder(jitrr_explain replay/explain USES jitrr_result jitrr_symbols)
add_folder(jitrr_compare replay/compare USES jitrr_explain)
add_folder(jitrr_check replay/check USES jitrr_compare)
if(THIS_SYSTEM STREQUAL linux)
  add_folder(jitrr_cost replay/cost USES jitrr_result)
endif()
add_folder(jitrr_redact replay/redact USES jitrr_pool)
add_folder(jitrr_report report USES jitrr_explain)

add_folder(jitrr_diff diff USES jitrr_launch jitrr_compare)
add_folder(jitrr_bisect bisect USES jitrr_launch jitrr_compare)
add_folder(jitrr_mcs mcs EXCEPT main.c USES jitrr_collection m)
add_folder(jitrr_cli cli EXCEPT main.c superpmi/ USES jitrr_bisect jitrr_check $<TARGET_NAME_IF_EXISTS:jitrr_cost> jitrr_diff jitrr_redact jitrr_report)
add_folder(jitrr_superpmi cli/superpmi EXCEPT main.c USES jitrr_report jitrr_mcs)

add_program(jitrr cli/main.c jitrr_cli replay_ports)
add_program(mcs mcs/main.c jitrr_mcs)
add_program(superpmi cli/superpmi/main.c jitrr_superpmi replay_ports)

add_dependencies(jitrr jitrr_shim)

# These sources embed the pages' files.
file(GLOB page_files CONFIGURE_DEPENDS report/page/* report/*/page/*)
file(GLOB page_sources CONFIGURE_DEPENDS report/page.c report/*/*page*.c)
set_source_files_properties(${page_sources} PROPERTIES OBJECT_DEPENDS "${page_files}")
