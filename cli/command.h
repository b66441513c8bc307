// The commands of jitrr. Each has a file, and a row in main.c.
#pragma once

#include <argp.h>
#include <jansson.h>

#include "shared/collection/output.h"

enum {
    EXIT_USAGE = 64,
    EXIT_ERROR = 255,
};

// argv[0] is "jitrr COMMAND". Each returns the exit status.
int collect_main(int argc, char **argv);
int compile_main(int argc, char **argv);
int replay_main(int argc, char **argv);
int asmdiffs_main(int argc, char **argv);
int explain_main(int argc, char **argv);
int diff_main(int argc, char **argv);
int check_main(int argc, char **argv);
int disasm_main(int argc, char **argv);
int tpdiff_main(int argc, char **argv);
int bisect_main(int argc, char **argv);
int redact_main(int argc, char **argv);
int hot_main(int argc, char **argv);
int report_main(int argc, char **argv);
int jits_main(int argc, char **argv);
int env_main(int argc, char **argv);

// Long options may have one dash. A wrong command line exits with EXIT_USAGE.
void cli_parse(const struct argp *parser, int argc, char **argv, unsigned flags, void *input);
// The argument of `option` as a whole number. Anything else is a usage error.
long cli_number(struct argp_state *state, const char *option, const char *argument, long least, long most);
// For ARGP_KEY_ARG under ARGP_IN_ORDER: this word and all that follow, which end the parsing.
char **cli_take_command(struct argp_state *state);

// A line on stderr after the program's name. Control characters are escaped.
void cli_message(const char *format, ...) __attribute__((format(printf, 1, 2)));
// The same, and its value is EXIT_ERROR.
#define cli_fail(...) (cli_message(__VA_ARGS__), EXIT_ERROR)
// cli_message as a warning_handler.
void cli_warn(const char *text);

// Writes the file of --json.
bool cli_save_json(const char *path, const json_t *object, struct error *error);
