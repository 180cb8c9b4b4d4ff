/* Splits NFF text into tokens, converts those that are numbers, and counts lines. */
#ifndef TRC_NFF_LEXER_H
#define TRC_NFF_LEXER_H

#include <stdbool.h>
#include <stddef.h>

/* A position in the text. The current token runs from `token` up to `rest`. */
typedef struct trc_nff_lexer {
    const char *token, *rest, *end; /* `token` equals `end` when no token is left */
    bool is_number;
    double number;
    size_t line, previous_line; /* the lines of this token and of the one before, from 1 */
} trc_nff_lexer;

/* Returns a lexer at the first token of `text`, after any UTF-8 byte order mark. */
trc_nff_lexer trc_nff_lexer_open(const char *text, size_t size);

/* Moves to the next token, skipping white space and comments. */
void trc_nff_next_token(trc_nff_lexer *lexer);

/* Returns whether the token is `keyword`, ignoring the token's case. `keyword` is in lower case. */
bool trc_nff_token_is(const trc_nff_lexer *lexer, const char *keyword);

enum { TRC_NFF_QUOTE_SIZE = 32 };

/* Copies the start of the token into `quote` for an error message, with ? for each unprintable
 * byte. Returns `quote`. */
const char *trc_nff_quote_token(const trc_nff_lexer *lexer, char quote[TRC_NFF_QUOTE_SIZE]);

#endif
