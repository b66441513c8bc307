// The shim's part in `jitrr compile`. The driver calls it, and has no other thread at work.
#pragma once

#include "record/guest/log/recorder.h"
#include "shared/format/filter.h"

// Takes its other settings from the environment. The filter names the assemblies that are being compiled.
void driver_start(struct recorder_setup *started, const struct filter *filter);
// Before each compile that the runtime asks for. The driver may do all its work in here.
void driver_offer_compile(struct jit_info *runtime, const struct method_info *method);
// False for code that may run.
bool driver_may_record(const struct compile_facts *facts);
// `is_chosen` says whether the filter takes it.
void driver_plan(struct compile_facts *facts, bool is_chosen);
void driver_note_written(const struct compile_facts *facts);
