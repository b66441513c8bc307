#pragma once

#include "shared/support/text.h"
