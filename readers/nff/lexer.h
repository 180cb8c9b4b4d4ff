/* Splits text into words and numbers, and counts its lines. */
#ifndef TRC_NFF_LEXER_H
#define TRC_NFF_LEXER_H

#include <stdbool.h>
#include <stddef.h>

/* One word ahead of its reader. */
typedef struct trc_nff_lexer {
    const char *token, *rest, *end; /* `word` is `end` when none is left */
    bool is_number;
    double number;
    size_t line, previous_line; /* of this word, and of the one before */
} trc_nff_lexer;

trc_nff_lexer trc_nff_lexer_open(const char *text, size_t size);

/* Passes over blanks and comments. */
void trc_nff_next_token(trc_nff_lexer *lexer);

/* Whether the word is `keyword`, which is in lower case, in any case. */
bool trc_nff_token_is(const trc_nff_lexer *lexer, const char *keyword);

enum { TRC_NFF_QUOTE_SIZE = 32 };

/* The start of the word, fit for a message. */
const char *trc_nff_quote_token(const trc_nff_lexer *lexer, char quote[TRC_NFF_QUOTE_SIZE]);

#endif
