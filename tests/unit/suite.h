// Each test_NAME.c defines test_suite and becomes a program. SOURCE_DIR and BUILD_DIR are defined as strings.
#ifndef JITRR_TESTS_UNIT_SUITE_H
#define JITRR_TESTS_UNIT_SUITE_H

#include <check.h>

Suite *test_suite(void);

#endif
