#include "programs/word_list.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "io/path.h"

bool word_list_add(struct word_list *list, spg_error *error, const char *format, ...) {
    char **items = realloc(list->items, (list->count + 2) * sizeof *items);
    if (items == NULL)
        return error_no_memory(error);
    list->items = items;
    va_list values;
    va_start(values, format);
    bool ok = vasprintf(&items[list->count], format, values) >= 0;
    va_end(values);
    list->count += ok;
    items[list->count] = NULL;
    return ok || error_no_memory(error);
}

bool word_list_add_all(struct word_list *list, const char *const *words, spg_error *error) {
    for (; words != NULL && *words != NULL; words++)
        if (!word_list_add(list, error, "%s", *words))
            return false;
    return true;
}

bool word_list_split(struct word_list *list, const char *text, spg_error *error) {
    static const char BLANKS[] = " \t\r\n";
    while (*(text += strspn(text, BLANKS)) != '\0') {
        if (!word_list_add(list, error, "%s", text))
            return false;
        char *word = list->items[list->count - 1];
        for (char quote = 0; *text != '\0' && (quote != 0 || !strchr(BLANKS, *text)); text++) {
            if (*text == quote)
                quote = 0;
            else if (quote == 0 && (*text == '\'' || *text == '"'))
                quote = *text;
            else
                *word++ = *text;
        }
        *word = '\0';
    }
    return true;
}

bool word_list_has(const struct word_list *list, const char *word) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], word) == 0)
            return true;
    return false;
}

void word_list_free(struct word_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (struct word_list){0};
}

bool is_among(const char *word, const char *words) {
    for (size_t length = 0; *words != '\0'; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (path_part_is(words, length, word))
            return true;
    }
    return false;
}
