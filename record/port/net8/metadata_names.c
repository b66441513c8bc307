// The name of an assembly, which takes three questions.
#include "record/port/port.h"

const char *runtime_assembly_name(struct jit_info *runtime, class_handle cls)
{
    module_handle module = runtime->vt->get_class_module(runtime, cls);
    return runtime->vt->get_assembly_name(runtime, runtime->vt->get_module_assembly(runtime, module));
}
