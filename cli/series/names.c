#include "series/names.h"

#include "text/span.h"

/* Names are listed in lower case, without accents or spaces. */
static const struct {
    Role role;
    const char *names, *hints;
} vocabulary[] = {
    {ROLE_TIME,
     " time date dates datetime timestamp unix epoch unixtime gmttime localtime opentime datum "
     "zeit "
     "uhrzeit zeitstempel fecha hora heure temps tiempo 日期 时间 日付 дата время ",
     " t ts ds dt year month day hour second seconds sec secs ms millis elapsed start "
     "jahr annee anno ano "},
    {ROLE_INDEX, " index unnamed idx record row no nr n i sample step ", ""},
    {ROLE_SYMBOL,
     " symbol sym ticker pair asset instrument isin coin stock security contract market currency "
     "sensor device station series channel name code id permno ",
     ""},
    {ROLE_OPEN, " open opening apertura abertura ouverture ouv eroffnung eroffn 开盘 始値 ", " o "},
    {ROLE_HIGH, " high maximo maxima massimo plushaut haut hoch 最高 高値 ", " h max "},
    {ROLE_LOW, " low minimo minima plusbas bas tief 最低 安値 ", " l min "},
    {ROLE_CLOSE,
     " close closing closelast cierre fechamento chiusura cloture schluss schlusskurs slot "
     "clot zamkniecie 收盘 收盘价 收盤 收盤價 收市 終値 종가 закрытие ",
     " c "},
    {ROLE_LAST,
     " last ultimo dernier zuletzt letzter laatste senaste ostatnio simdi terakhir settle ", ""},
    {ROLE_ADJUSTED, " adjclose adjustedclose closeadj adjusted ", ""},
    {ROLE_PRICE, " price prc precio preco prezzo prix cours kurs preis цена ", ""},
    {ROLE_QUOTE, " bid ask mid vwap ", ""},
};

/* The words of a name, in lower case and without accents. A capital after a small letter starts a
 * word. With `whole`, digits and what is in brackets count too. */
static GStrv split_words(const char *name, gboolean whole)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autoptr(GString) words = g_string_new(NULL);
    gunichar previous = 0;
    for (const char *at = valid; *at && (whole || at == valid || !strchr("([", *at));
         at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at), base = 0, accent = 0;
        if (g_unichar_decompose(character, &base, &accent) && g_unichar_ismark(accent))
            character = base;
        gboolean kept = whole ? g_unichar_isalnum(character) : g_unichar_isalpha(character);
        gboolean starts =
            !previous || (g_unichar_isupper(character) && g_unichar_islower(previous));
        if (kept && starts && words->len > 0)
            g_string_append_c(words, ' ');
        if (kept)
            g_string_append_unichar(words, g_unichar_tolower(character));
        previous = kept ? character : 0;
    }
    return g_strsplit(words->str, " ", -1);
}

static Meaning look_up(const char *word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(vocabulary); i++) {
        if (word_is_listed(vocabulary[i].names, word))
            return (Meaning){vocabulary[i].role, FALSE};
        if (word_is_listed(vocabulary[i].hints, word))
            return (Meaning){vocabulary[i].role, TRUE};
    }
    return (Meaning){ROLE_NONE, FALSE};
}

Meaning name_meaning(const char *name)
{
    g_auto(GStrv) words = split_words(name, FALSE);
    g_autoptr(GString) core = g_string_new(NULL);
    Role hinted = ROLE_NONE;
    for (char **word = words; *word; word++) {
        if (word_is_listed(" prev previous prior change volume interest ", *word))
            return (Meaning){ROLE_NONE, FALSE};
        if (!word_is_listed(" price prices px usd eur utc id ", *word))
            g_string_append(core, *word);
        /* "close time" is a time, and "adjusted close" is not the close. */
        Role role = look_up(*word).role;
        if (strlen(*word) > 2 && role != ROLE_INDEX && role != ROLE_SYMBOL &&
            (role == ROLE_TIME || role == ROLE_ADJUSTED || hinted == ROLE_NONE ||
             (role != ROLE_NONE && hinted >= ROLE_PRICE)))
            hinted = role;
    }
    Meaning meaning = look_up(core->len > 0 || !words[0] ? core->str : words[0]);
    if (meaning.role == ROLE_NONE && words[0] &&
        word_is_listed(" id symbol ticker ", words[g_strv_length(words) - 1]))
        hinted = ROLE_SYMBOL;
    return meaning.role != ROLE_NONE ? meaning : (Meaning){hinted, hinted != ROLE_NONE};
}

gboolean names_match(const char *a, const char *b)
{
    g_auto(GStrv) words_a = split_words(a, TRUE);
    g_auto(GStrv) words_b = split_words(b, TRUE);
    g_autofree char *joined_a = g_strjoinv("", words_a);
    g_autofree char *joined_b = g_strjoinv("", words_b);
    return *joined_a && g_str_equal(joined_a, joined_b);
}
