// Each test_NAME.c defines test_suite and becomes a program. SOURCE_DIR and BUILD_DIR are defined as strings.
#pragma once

#include <check.h>

Suite *test_suite(void);
