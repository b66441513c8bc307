// The two ways in which superpmi runs. Each returns the exit status.
#pragma once

#include "cli/superpmi/arguments.h"

int replay_collection(struct arguments *arguments);
int serve_requests(struct arguments *arguments);
