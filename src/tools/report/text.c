#include "report/text.h"

#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

#include "base/visible.h"

void report_escaped(FILE *to, const char *text, enum markup markup) {
    static const char *const SPECIAL[] = {
        [MARKUP_NONE] = "", [MARKUP_XML] = "<>&", [MARKUP_MARKDOWN] = "\\`*_[]<>|&~$"};
    for (const char *end = strchr(text, '\0'); text < end;) {
        const struct visible_character shown = visible_character(text, (size_t)(end - text));
        for (const char *at = shown.text; *at != '\0'; at++) {
            if (strchr(SPECIAL[markup], *at) == NULL)
                (void)putc(*at, to);
            else
                (void)fprintf(to, markup == MARKUP_XML ? "&#%d;" : "\\%c", *at);
        }
        text += shown.length;
    }
}

int report_width(const char *text) {
    int width = 0;
    for (const char *end = strchr(text, '\0'); text < end;) {
        struct visible_character shown = visible_character(text, (size_t)(end - text));
        width += (unsigned char)shown.text[0] < 0x80 ? (int)strlen(shown.text) : 1;
        text += shown.length;
    }
    return width;
}

void report_line(FILE *to, const char *format, ...) {
    char line[16 * 1024]; /* no allocation, since the message may be "out of memory" */
    va_list values;
    va_start(values, format);
    (void)vsnprintf(line, sizeof line, format, values);
    va_end(values);
    flockfile(to);
    report_text(to, line);
    (void)putc('\n', to);
    funlockfile(to);
}

void report_lines(FILE *to, const struct buffer *text, size_t most) {
    for (size_t at = 0, length = 0; at < text->size && most-- > 0; at += length + 1) {
        const char *end = memchr(text->data + at, '\n', text->size - at);
        length = end != NULL ? (size_t)(end - text->data) - at : text->size - at;
        report_line(to, "%.*s", (int)length, text->data + at);
    }
}

struct phrase phrase(const char *format, ...) {
    struct phrase made;
    va_list values;
    va_start(values, format);
    (void)vsnprintf(made.text, sizeof made.text, format, values);
    va_end(values);
    return made;
}

struct phrase number_text(double value) {
    return phrase("%.*f", value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2, value);
}

struct phrase time_text(double seconds) {
    bool brief = seconds < 0.9995;
    return phrase("%s %s", number_text(brief ? seconds * 1e3 : seconds).text, brief ? "ms" : "s");
}

struct phrase report_size(double bytes) {
    static const char *const UNITS[] = {"bytes", "kB", "MB", "GB", "TB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < COUNT_OF(UNITS); unit++)
        bytes /= 1000;
    return unit == 0 ? phrase("%.0f bytes", bytes)
                     : phrase("%s %s", number_text(bytes).text, UNITS[unit]);
}
