// The two ways in which superpmi runs. Each returns the exit status.
#ifndef JITRR_CLI_SUPERPMI_MODES_H
#define JITRR_CLI_SUPERPMI_MODES_H

#include "cli/superpmi/arguments.h"

int replay_collection(struct arguments *arguments);
int serve_requests(struct arguments *arguments);

#endif
