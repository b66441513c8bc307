// Each input is read as the result of a shard, and what is accepted goes through the writers of `jitrr report`.
#include "report/json/json.h"
#include "tests/fuzz/target.h"

uint64_t fuzz_results_read;

void fuzz_result(char *path)
{
    struct result result = {0};
    struct error error;
    FILE *nowhere = join_results(&result, &path, 1, &error) ? fopen("/dev/null", "we") : NULL;
    if (nowhere != NULL) {
        fuzz_results_read++;
        report_print_summary(nowhere, &result, NULL);
        report_write_json(nowhere, &result, &error);
        if (result.setup.kind != RUN_REPLAY)
            report_write_details(nowhere, &result, &error);
        if (result.setup.kind == RUN_ASMDIFFS)
            report_write_sarif(nowhere, &result, &error);
        fclose(nowhere);
    }
    result_free(&result);
}
