/*
 * TSDL's grammar. In a declaration the last word is the declared name, so the lexer needn't know
 * which words name types. It also has the syntax of the drafts before 1.8.
 */

%require "3.6"
%define api.prefix {tsdl_yy}
%define api.pure full
%define api.value.type union
%define api.location.type {tsdl_place}
%define parse.error detailed
%locations
%param {void *scanner}
%parse-param {tsdl_parser *parser}
%expect 0

%code requires {
#include "formats/ctf/tsdl/parser.h"
}

%code {
#define YYLLOC_DEFAULT(place, parts, count) ((place) = YYRHSLOC(parts, (count) ? 1 : 0))
#define YYMAXDEPTH (10 * CTF_MAX_DEPTH)

#define NEW(type, ...) ((type *)ctfconv_arena_copy(parser->syntax, &(type){__VA_ARGS__}, sizeof(type)))
#define STATEMENT(...) NEW(tsdl_statement, NULL, __VA_ARGS__)
#define NAMED(place, name) NEW(tsdl_type, place, TSDL_NAMED, name)
#define TAKE(statement) if (!tsdl_take_statement(parser, statement)) YYABORT
#define NOTHING ((tsdl_list){NULL, NULL})

int tsdl_yylex(TSDL_YYSTYPE *value, tsdl_place *place, void *scanner);

static void tsdl_yyerror(tsdl_place *place, void *scanner G_GNUC_UNUSED, tsdl_parser *parser,
                         const char *message)
{
    if (g_str_equal(message, "memory exhausted"))
        tsdl_set_error(parser, *place, "types are nested deeper than the limit of %d", CTF_MAX_DEPTH);
    else
        tsdl_set_error(parser, *place, "%s", message);
}

static tsdl_list append(tsdl_list list, void *node)
{
    if (list.last)
        *(void **)list.last = node;
    return (tsdl_list){list.first ? list.first : node, node};
}

/* A limit on the parts keeps the copying linear. */
static const char *join(tsdl_parser *parser, tsdl_place place, const char *first, char between, const char *second)
{
    size_t length = strlen(first);
    if (length > 4096)
        return tsdl_fail_null(parser, place, "this name is longer than the limit of 4096 bytes");
    char *joined = ctfconv_arena_allocate(parser->syntax, length + strlen(second) + 2);
    *stpcpy(joined, first) = between;
    strcpy(joined + length + 1, second);
    return joined;
}

#define JOIN(result, place, first, between, second) \
    if (!((result) = join(parser, place, first, between, second))) YYABORT
}

%token <const char *> WORD "name" STRING "string"
%token <uint64_t> NUMBER "number"
%token <const ctf_field *> KNOWN_INTEGER "integer { }"
%token ALIGN "align" ENUM "enum" INTEGER "integer" STRUCT "struct" VARIANT "variant"
%token TYPEALIAS "typealias" TYPEDEF "typedef" TYPE_ASSIGN ":=" ELLIPSIS "..."

%type <const char *> words path path_word label alias tagged_name
%type <const char *> struct_name variant_name enum_name struct_head variant_head enum_head
%type <const char *> draft_enum_name draft_path
%type <tsdl_list> statements declarators enumerators lengths
%type <tsdl_statement *> statement declaration body
%type <tsdl_type *> type compound structure integer container
%type <tsdl_declarator *> declarator member direct
%type <tsdl_enumerator *> enumerator
%type <tsdl_value *> value alignment tag
%type <unsigned> stars

%%

/* No token is read ahead here, so nothing in the syntax arena is still needed. */
file
    : %empty
    | file ';'
    | file top_statement ';'    { ctfconv_arena_clear(parser->syntax); }
    ;

/* Early LTTng left out the semicolon between two structures. */
top_statement
    : statement                 { TAKE($1); }
    | structures lone_structure
    ;

structures: lone_structure | structures lone_structure ;
lone_structure: structure       { TAKE(STATEMENT(@$, TSDL_DECLARATION, .type = $1)); } ;

body
    : '{' statements '}'                { $$ = $2.first; }
    ;

statements
    : %empty                            { $$ = NOTHING; }
    | statements ';'                    { $$ = $1; }
    | statements statement ';'          { $$ = append($1, $2); }
    ;

statement
    : path '=' value            { $$ = STATEMENT(@$, TSDL_ASSIGNMENT, $1, .value = $3); }
    | path '=' compound         { $$ = STATEMENT(@$, TSDL_ASSIGNMENT, $1, .type = $3); }
    | path ":=" type            { $$ = STATEMENT(@$, TSDL_ASSIGNMENT, $1, .type = $3); }
    | compound                  { $$ = STATEMENT(@$, TSDL_DECLARATION, .type = $1); }
    | declaration
    | "typedef" declaration     { $$ = $2; $$->kind = TSDL_TYPEDEF; }
    | "typedef" compound words declarators {
        $$ = STATEMENT(@$, TSDL_TYPEDEF, $3, .type = $2, .declarators = $4.first);
    }
    | WORD '[' WORD ']' body {
        /* Before 1.8, `clock[name] { }` stood for `clock { name = name; }`. */
        tsdl_value *name = NEW(tsdl_value, NULL, @3, TSDL_PATH, .text = $3);
        tsdl_statement *body = NEW(tsdl_statement, $5, @3, TSDL_ASSIGNMENT, "name", name);
        $$ = STATEMENT(@$, TSDL_DECLARATION, .type = NEW(tsdl_type, @$, TSDL_BRACED, $1, body));
    }
    | "typealias" type stars lengths ":=" alias {
        tsdl_declarator *abstract = NEW(tsdl_declarator, NULL, @6, NULL, $3, $4);
        $$ = STATEMENT(@$, TSDL_TYPEALIAS, $6, .type = $2, .declarators = abstract);
    }
    ;

declaration
    : compound declarators      { $$ = STATEMENT(@$, TSDL_DECLARATION, .type = $1, .declarators = $2.first); }
    | words declarators         { $$ = STATEMENT(@$, TSDL_DECLARATION, .type = NAMED(@1, $1), .declarators = $2.first); }
    | WORD ':' value {
        tsdl_declarator *padding = NEW(tsdl_declarator, NULL, @2, .width = $3);
        $$ = STATEMENT(@$, TSDL_DECLARATION, .type = NAMED(@1, $1), .declarators = padding);
    }
    ;

declarators
    : member                    { $$ = append(NOTHING, $1); }
    | declarators ',' member    { $$ = append($1, $3); }
    ;

member
    : declarator
    | declarator ':' value      { $$ = $1; $$->width = $3; }
    ;

declarator
    : direct
    | '*' declarator            { $$ = $2; $$->stars++; }
    ;

direct
    : WORD                      { $$ = NEW(tsdl_declarator, NULL, @$, $1); }
    | '(' declarator ')'        { $$ = $2; }
    | direct '[' value ']'      { $$ = $1; $$->lengths = append($1->lengths, $3); }
    ;

stars
    : %empty                    { $$ = 0; }
    | stars '*'                 { $$ = $1 + 1; }
    ;

lengths
    : %empty                    { $$ = NOTHING; }
    | lengths '[' value ']'     { $$ = append($1, $3); }
    ;

alias
    : words
    | tagged_name
    | alias '*'                 { JOIN($$, @$, $1, ' ', "*"); }
    ;

type
    : words                     { $$ = NAMED(@$, $1); }
    | compound
    ;

compound
    : integer
    | structure
    | WORD body                 { $$ = NEW(tsdl_type, @$, TSDL_BRACED, $1, $2); }
    | tagged_name               { $$ = NAMED(@$, $1); }
    | struct_name alignment     { $$ = NAMED(@$, $1); $$->alignment = $2; }
    | variant_name tag          { $$ = NAMED(@$, $1); $$->tag = $2; }
    | variant_head body         { $$ = NEW(tsdl_type, @$, TSDL_VARIANT, $1, $2); }
    | "variant" tag body        { $$ = NEW(tsdl_type, @$, TSDL_VARIANT, NULL, $3, .tag = $2); }
    | variant_name tag body     { $$ = NEW(tsdl_type, @$, TSDL_VARIANT, $1, $3, .tag = $2); }
    | enum_head container '{' enumerators comma '}' {
        $$ = NEW(tsdl_type, @$, TSDL_ENUM, $1, .container = $2, .enumerators = $4.first);
    }
    | "enum" '<' type '>' draft_enum_name '{' enumerators comma '}' {
        $$ = NEW(tsdl_type, @$, TSDL_ENUM, $5, .container = $3, .enumerators = $7.first);
    }
    ;

draft_enum_name
    : %empty                    { $$ = NULL; }
    | WORD                      { JOIN($$, @$, "enum", ' ', $1); }
    ;

structure
    : struct_head body          { $$ = NEW(tsdl_type, @$, TSDL_STRUCT, $1, $2); }
    | struct_head body alignment { $$ = NEW(tsdl_type, @$, TSDL_STRUCT, $1, $2, .alignment = $3); }
    ;

integer
    : "integer" body            { $$ = NEW(tsdl_type, @$, TSDL_BRACED, "integer", $2); }
    | KNOWN_INTEGER             { $$ = NEW(tsdl_type, @$, TSDL_BRACED, "integer", .known = $1); }
    ;

tagged_name: struct_name | variant_name | enum_name ;

struct_name: "struct" WORD      { JOIN($$, @$, "struct", ' ', $2); } ;
variant_name: "variant" WORD    { JOIN($$, @$, "variant", ' ', $2); } ;
enum_name: "enum" WORD          { JOIN($$, @$, "enum", ' ', $2); } ;

struct_head: struct_name | "struct" { $$ = NULL; } ;
variant_head: variant_name | "variant" { $$ = NULL; } ;
enum_head: enum_name | "enum"   { $$ = NULL; } ;

alignment: "align" '(' value ')' { $$ = $3; } ;
tag: '<' value '>'              { $$ = $2; } ;
comma: %empty | ',' ;

container
    : %empty                    { $$ = NAMED(@$, "int"); }
    | ':' words                 { $$ = NAMED(@2, $2); }
    | ':' integer               { $$ = $2; }
    ;

enumerators
    : enumerator                { $$ = append(NOTHING, $1); }
    | enumerators ',' enumerator { $$ = append($1, $3); }
    ;

enumerator
    : label                     { $$ = NEW(tsdl_enumerator, NULL, $1, NULL, NULL, @$); }
    | label '=' value           { $$ = NEW(tsdl_enumerator, NULL, $1, $3, $3, @$); }
    | label '=' value "..." value { $$ = NEW(tsdl_enumerator, NULL, $1, $3, $5, @$); }
    ;

label: path_word | STRING ;

value
    : NUMBER                    { $$ = NEW(tsdl_value, NULL, @$, TSDL_NUMBER, false, $1); }
    | '+' NUMBER                { $$ = NEW(tsdl_value, NULL, @$, TSDL_NUMBER, false, $2); }
    | '-' NUMBER                { $$ = NEW(tsdl_value, NULL, @$, TSDL_NUMBER, $2 != 0, $2); }
    | STRING                    { $$ = NEW(tsdl_value, NULL, @$, TSDL_STRING, .text = $1); }
    | path                      { $$ = NEW(tsdl_value, NULL, @$, TSDL_PATH, .text = $1); }
    | draft_path                { $$ = NEW(tsdl_value, NULL, @$, TSDL_PATH, .text = $1); }
    | '(' value ')'             { $$ = $2; }
    ;

/* The name of a type, such as `unsigned long`; or `clock[name].value`. */
draft_path
    : WORD words                { JOIN($$, @$, $1, ' ', $2); }
    | WORD '[' WORD ']' '.' WORD { JOIN($$, @$, $1, '.', $3); JOIN($$, @$, $$, '.', $6); }
    ;

path
    : path_word
    | path '.' path_word        { JOIN($$, @$, $1, '.', $3); }
    ;

path_word
    : WORD
    | "align"                   { $$ = "align"; }
    | "integer"                 { $$ = "integer"; }
    ;

words
    : WORD
    | words WORD                { JOIN($$, @$, $1, ' ', $2); }
    ;

%%
