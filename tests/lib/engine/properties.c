/* The whole engine against the plain reference, on seeded inputs with and without faults. */
#include <criterion/criterion.h>

#include "support/problems.h"
#include "support/rigs.h"
#include "support/samples.h"
#include "support/streams.h"

static void expect_agreement(struct sampling sampling) {
    spg_error difference;
    cr_assert(samples_pass_audit(sampling, &difference), "%s", difference.message);
}

Test(engine_properties, hold_with_chunks_of_a_few_bytes_on_one_thread) {
    expect_agreement((struct sampling){
        .first_seed = 1, .count = 8000, .most_cases = 6, .most_n = 12, .most_threads = 1});
}

Test(engine_properties, hold_with_chunks_of_a_few_bytes_on_several_threads) {
    expect_agreement((struct sampling){
        .first_seed = 100000, .count = 600, .most_cases = 12, .most_n = 40, .most_threads = 5});
}

Test(engine_properties, hold_for_many_batches_of_tiny_cases) {
    expect_agreement((struct sampling){.first_seed = 200000,
                                       .count = 100,
                                       .most_cases = 1500,
                                       .most_n = 12,
                                       .most_threads = 3,
                                       .smallest_chunk = 9000});
}

/* Past the first 64 KiB a stream is copied chunk by chunk, and earlier text is gone. */
Test(engine_properties, hold_for_long_streams) {
    expect_agreement((struct sampling){.first_seed = 300000,
                                       .count = 60,
                                       .most_cases = 300,
                                       .most_n = 400,
                                       .most_threads = 4,
                                       .smallest_chunk = 700});
}

Test(engine_properties, hold_for_any_format) {
    const struct sampling samplings[] = {
        {400000, .count = 4000, .most_cases = 4, .most_n = 6, .most_threads = 1},
        {500000, .count = 300, .most_cases = 10, .most_n = 20, .most_threads = 4},
        {550000, .count = 60, .most_cases = 600, .most_n = 5, .most_threads = 2,
         .smallest_chunk = 2000},
        {600000, .count = 30, .most_cases = 60, .most_n = 200, .most_threads = 3,
         .smallest_chunk = 700},
    };
    for (size_t i = 0; i < COUNT_OF(samplings); i++) {
        struct sampling sampling = samplings[i];
        sampling.any_format = true;
        expect_agreement(sampling);
    }
}

/* Trailing blanks make a short input long enough for that, and cheap to cut very small. */
Test(engine_properties, hold_for_a_stream_that_is_copied_a_few_bytes_at_a_time) {
    for (uint64_t seed = 0; seed < 150; seed++) {
        struct random random = random_stream(seed, 1);
        struct setting setting = setting_draw(&random, 2, seed % 2 == 0 ? 0 : 20);
        setting.source = AUDIT_PIPE;
        struct buffer text = sample_input(&setting, 6, 20, &random);
        spg_error error;
        REQUIRE(buffer_printf(&text, &error, "%70000s", "") &&
                    audit(&setting, text.data, text.size, &error),
                "seed %d: %s", (int)seed, error.message);
        buffer_free(&text);
        problem_free(&setting.problem);
    }
}

Test(engine_properties, hold_wherever_a_text_that_ends_in_ctrl_z_is_cut) {
    static const char TEXT[] = "1\n\n2\n\n\x1a";
    struct setting setting = {.problem =
                                  problem_from_text("cases: until end\nblank: allowed\ninput: n"),
                              .check_level = CHECK_LEVEL_FORM};
    for (size_t size = 1; size < sizeof TEXT; size++) {
        setting.engine = (struct engine_options){.threads = 1, .chunk_size = size};
        spg_error error;
        cr_expect(audit(&setting, TEXT, sizeof TEXT - 1, &error), "%s", error.message);
    }
    problem_free(&setting.problem);
}
