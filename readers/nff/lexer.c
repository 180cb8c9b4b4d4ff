#include "nff/lexer.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

static bool is_blank(char letter)
{
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

static bool at_break(const char *at, const char *end)
{
    return at == end || is_blank(*at) || *at == '#';
}

static bool at_digit(const char *at, const char *end)
{
    return at < end && *at >= '0' && *at <= '9';
}

static bool skip_sign(const char **at, const char *end)
{
    bool negative = *at < end && **at == '-';
    *at += negative || (*at < end && **at == '+');
    return negative;
}

/* Appends decimal digits to `*digits`, up to 18 in all. Returns how many further digits it
 * dropped. */
static inline int64_t read_digits(const char **at, const char *end, int64_t *digits)
{
    int64_t dropped = 0;
    for (; at_digit(*at, end); ++*at)
        if (*digits < INT64_C(100000000000000000))
            *digits = 10 * *digits + (**at - '0');
        else
            dropped++;
    return dropped;
}

/* Returns digits * 10^power. It is correctly rounded for up to 15 digits and powers from -22 to 22
 * (Clinger, 1990), and otherwise within two units in the last place. */
static double scale(int64_t digits, int64_t power)
{
    static const double exact[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (power <= 0 && power >= -22)
        return (double)digits / exact[-power];
    return digits ? (double)digits * pow(10, (double)power) : 0;
}

/* Reads a decimal number, and returns whether that is the whole token. strtod() is no use here: it
 * obeys the locale, and is four times as slow. */
static bool read_number(const char **at, const char *end, double *number)
{
    bool negative = skip_sign(at, end);
    const char *start = *at;
    int64_t digits = 0, power = read_digits(at, end, &digits);
    bool any = *at > start;
    if (*at < end && **at == '.') {
        start = ++*at;
        power += read_digits(at, end, &digits);
        power -= *at - start;
        any |= *at > start;
    }
    if (any && *at < end && (**at == 'e' || **at == 'E')) {
        ++*at;
        bool down = skip_sign(at, end);
        int64_t exponent = 0;
        any = at_digit(*at, end);
        read_digits(at, end, &exponent);
        power += down ? -exponent : exponent;
    }
    *number = (negative ? -1 : 1) * scale(digits, power);
    return any && at_break(*at, end);
}

void trc_nff_next_token(trc_nff_lexer *lexer)
{
    const char *at = lexer->rest, *end = lexer->end;
    size_t line = lexer->previous_line = lexer->line;
    for (bool comment = false; at < end && (comment || at_break(at, end)); at++) {
        bool ends_line = *at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'));
        line += ends_line;
        comment = *at == '#' || (comment && !ends_line);
    }
    lexer->line = line;
    lexer->token = at;
    lexer->is_number = read_number(&at, end, &lexer->number);
    while (!at_break(at, end))
        at++;
    lexer->rest = at;
}

trc_nff_lexer trc_nff_lexer_open(const char *text, size_t size)
{
    bool marked = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0;
    trc_nff_lexer opened = {.rest = text + (marked ? 3 : 0), .end = text + size, .line = 1};
    trc_nff_next_token(&opened);
    return opened;
}

bool trc_nff_token_is(const trc_nff_lexer *lexer, const char *keyword)
{
    const char *at = lexer->token;
    for (; at < lexer->rest && *keyword && (*at | 0x20) == *keyword; at++)
        keyword++;
    return at == lexer->rest && !*keyword;
}

const char *trc_nff_quote_token(const trc_nff_lexer *lexer, char quote[TRC_NFF_QUOTE_SIZE])
{
    int length = 0;
    for (const char *at = lexer->token; at < lexer->rest && length < TRC_NFF_QUOTE_SIZE - 1; at++)
        quote[length++] = *at > ' ' && *at <= '~' ? *at : '?';
    quote[length] = 0;
    return quote;
}
