// The runtime's error traps call back into the JIT. They are not stored: what is thrown inside them is.
#include "record/port/port.h"

struct trapped_call {
    struct capture *capture;
    trapped_function function;
    void *argument;
};

static void enter_jit(void *argument)
{
    const struct trapped_call *trapped = argument;
    trapped->capture->in_runtime = false;
    trapped->function(trapped->argument);
    trapped->capture->in_runtime = true;
}

bool record_run_with_error_trap(struct jit_info *self, trapped_function function, void *argument)
{
    struct capture *capture = capture_of(self);
    RUNTIME_CALL call = call_begin_unlogged(capture);
    return capture->runtime->vt->run_with_error_trap(capture->runtime, enter_jit,
                                                     &(struct trapped_call){capture, function, argument});
}

struct extra_questions {
    struct capture *capture;
    bool was_asking_extra;
};

static void end_extra_questions(const struct extra_questions *questions)
{
    questions->capture->asking_extra = questions->was_asking_extra;
}

// The JIT uses this trap for listings and spare questions, which a replay may or may not ask.
bool record_run_with_spmi_error_trap(struct jit_info *self, trapped_function function, void *argument)
{
    struct capture *capture = capture_of(self);
    CLEANED_UP_BY(end_extra_questions) struct extra_questions questions = {capture, capture->asking_extra};
    capture->asking_extra = true;
    RUNTIME_CALL call = call_begin_unlogged(capture);
    return capture->runtime->vt->run_with_spmi_error_trap(capture->runtime, enter_jit,
                                                          &(struct trapped_call){capture, function, argument});
}
