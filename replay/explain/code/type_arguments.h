// What a token's type variables stand for, from the name of the method or class whose IL has the token: its owner.
#pragma once

#include "replay/explain/code/handles.h"
#include "shared/metadata/metadata.h"

// Takes an element with its token, or with the number of its variable. Counts and shapes pass for simple types.
enum element_type type_spec_take(struct span *spec, uint32_t *variable);
// Appends `written`, with the owner's type arguments in place of "!0" and "!!0".
void append_instantiated(struct buffer *text, const char *written, const char *owner);
// The runtime names an array of enums after their underlying type.
bool may_hide_enum(const struct handles *handles, uint64_t handle);
// Appends the enums of the arrays in a class's or a method's name, in the same words whichever token named it.
void append_hidden_enums(struct buffer *text, struct handles *handles, uint64_t handle);
