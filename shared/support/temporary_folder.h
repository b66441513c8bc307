#pragma once

#include "shared/support/files.h"
