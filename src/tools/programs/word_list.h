/* A list of strings that owns them, such as the words of a command. A zeroed list is empty. */
#pragma once

#include "base/error.h"

struct word_list {
    char **items; /* followed by NULL, once there are any */
    size_t count;
};

bool word_list_add(struct word_list *list, spg_error *error, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* `words` ends with NULL, or is NULL. */
bool word_list_add_all(struct word_list *list, const char *const *words, spg_error *error);

/* Adds the words of `text`, which blanks part except within quotes. Nothing is expanded. */
bool word_list_split(struct word_list *list, const char *text, spg_error *error);

bool word_list_has(const struct word_list *list, const char *word);

/* Whether `word` is one of `words`, which have blanks between them. */
bool is_among(const char *word, const char *words);

static inline const char *const *word_list_words(const struct word_list *list) {
    return (const char *const *)list->items;
}

/* Leaves the list empty and ready for use. */
void word_list_free(struct word_list *list);
