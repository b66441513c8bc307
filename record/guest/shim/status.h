// This process's side of the control file. With no launcher to read it, problems go to stderr.
#pragma once

#include "record/control/control.h"

// Both are always valid, but shared with other processes only after status_open.
extern struct control *shim_control;
extern struct process_facts *shim_facts;

// False when this process has no recording to join: none was asked for, or it has ended.
bool status_open(void);
// The process will run untouched.
void status_not_recorded(const char *reason);
void status_warning(const char *text);
// These two are async-signal-safe, and speak once.
void status_write_error(int error_number);
void status_size_reached(void);

// Cuts what does not fit. Async-signal-safe.
void status_copy_text(char *to, size_t size, const char *text);
#define STATUS_TEXT(field, text) status_copy_text(shim_facts->field, sizeof shim_facts->field, text)
