/* Splits text into words and numbers, and counts its lines. */
#ifndef TRC_NFF_LEXER_H
#define TRC_NFF_LEXER_H

#include <stdbool.h>
#include <stddef.h>

/* One word ahead of its reader. */
typedef struct trc_text {
    const char *word, *rest, *end; /* `word` is `end` when none is left */
    bool is_number;
    double number;
    size_t line, last_line; /* of this word, and of the one before */
} trc_text;

trc_text trc_text_open(const char *text, size_t size);

/* Passes over blanks and comments. */
void trc_text_advance(trc_text *text);

/* Whether the word is `keyword`, which is in lower case, in any case. */
bool trc_text_is(const trc_text *text, const char *keyword);

enum { TRC_QUOTE_SIZE = 32 };

/* The start of the word, fit for a message. */
const char *trc_text_quote(const trc_text *text, char quote[TRC_QUOTE_SIZE]);

#endif
