/* TSDL's tokens. */

%option reentrant bison-bridge bison-locations prefix="tsdl_yy" outfile="lex.yy.c"
%option noyywrap nounput noinput never-interactive nodefault 8bit full ecs warn
%option extra-type="tsdl_parser *"

%{
#include "formats/ctf/tsdl/grammar.h"

#include <errno.h>

#define YYSTYPE TSDL_YYSTYPE
#define YYLTYPE TSDL_YYLTYPE

/* flex scans a token again after each read, so the text comes in as few as possible. */
#define YY_READ_BUF_SIZE CTF_MAX_METADATA
#define YY_INPUT(buffer, result, room) ((result) = feed(yyextra, buffer, (size_t)(room)))
#define YY_USER_ACTION *yylloc = yyextra->lexed; yyextra->lexed += (tsdl_place)yyleng;

#define FAIL(...) return tsdl_set_error(yyextra, *yylloc, __VA_ARGS__), TSDL_YYerror

static int feed(tsdl_parser *parser, char *buffer, size_t room)
{
    size_t count = MIN(room, parser->text->size - parser->fed);
    memcpy(buffer, parser->text->start + parser->fed, count);
    parser->fed += count;
    return (int)count;
}
%}

SUFFIX      [uUlL]{0,3}
NO_BREAK    \xC2\xA0
LETTER      [A-Za-z_]|[\xC3-\xF4][\x80-\xBF]+|\\u[0-9A-Fa-f]{4}|\\U[0-9A-Fa-f]{8}

%%

"// ctfconv.name = "\"([^"\\\n\0]|\\[^\n\0])*\"\r?\n[ \t]* {
    const char *literal = strchr(yytext, '"');
    const char *name = tsdl_unquote(yyextra, literal, (size_t)(strrchr(yytext, '"') + 1 - literal));
    g_hash_table_insert(yyextra->true_names, GUINT_TO_POINTER(yyextra->lexed),
                        ctfconv_arena_string(yyextra->layout->arena, name));
}

([ \t\r\n\f\v]|{NO_BREAK})+         |
"//"[^\n\0]*                        |
"/*"([^*\0]|\*+[^*/\0])*\*+"/"      ;
"/*"                                FAIL("this comment has no end");

"integer {"[ 0-9a-z_=;]*"}"         {
    /* LTTng spells out the same few integers thousands of times. */
    if ((yylval->KNOWN_INTEGER = g_hash_table_lookup(yyextra->integers, yytext)))
        return KNOWN_INTEGER;
    yyless(strlen("integer"));
    yyextra->lexed = *yylloc + (tsdl_place)yyleng;
    return INTEGER;
}

"align"                             return ALIGN;
"enum"                              return ENUM;
"integer"                           return INTEGER;
"struct"                            return STRUCT;
"typealias"                         return TYPEALIAS;
"typedef"                           return TYPEDEF;
"variant"                           return VARIANT;

{LETTER}({LETTER}|[0-9])*           {
    yylval->WORD = ctfconv_arena_copy(yyextra->syntax, yytext, (size_t)yyleng);
    return WORD;
}

(0[0-7]*|[1-9][0-9]*|0[xX][0-9A-Fa-f]+){SUFFIX} {
    errno = 0;
    yylval->NUMBER = strtoull(yytext, NULL, 0);
    if (errno)
        FAIL("this number doesn't fit in 64 bits");
    return NUMBER;
}

L?\"([^"\\\0]|\\[^\0])*\"           |
L?'([^'\\\n\0]|\\[^\0])*'           {
    yylval->STRING = tsdl_unquote(yyextra, yytext, (size_t)yyleng);
    return STRING;
}
["']                                FAIL("this string has no end");

":="                                return TYPE_ASSIGN;
"..."                               return ELLIPSIS;
"->"                                return '.';
[][(){}.*+<>:;=,-]                  return yytext[0];

[!-~]                               FAIL("unexpected character `%c`", yytext[0]);
.                                   FAIL("unexpected byte 0x%02X; is this file text?", (uint8_t)yytext[0]);

<<EOF>>                             *yylloc = yyextra->lexed; return TSDL_YYEOF;

%%

bool tsdl_read_statements(tsdl_parser *parser)
{
    yyscan_t scanner;
    if (yylex_init_extra(parser, &scanner) != 0)
        return tsdl_fail(parser, 0, "out of memory");
    int status = tsdl_yyparse(scanner, parser);
    yylex_destroy(scanner);
    return status == 0;
}
