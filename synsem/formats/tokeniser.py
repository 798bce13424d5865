"""Split English into words as the English Web Treebank does.

Every pattern either consumes what it scans or scans a bounded stretch, so time is linear.
"""

import re
from functools import lru_cache

from synsem.formats.limits import MAX_WORDS


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# These keep their full stop, and a sentence never ends on them.
TITLES = _set("mr mrs ms messrs dr drs prof rev sen rep gov gen col capt lt sgt maj pres mt vs v cf e.g i.e")
ABBREVIATIONS = TITLES | _set(
    "etc ect inc corp co ltd bros jr sr st ave blvd rd dept univ ext approx est fig vol pp ft lbs oz al ph.d "
    "jan feb apr aug sep sept oct nov dec tues thurs fri calif ps"
)
# A hyphen after these stays inside the word.
PREFIXES = _set(
    "e re co non anti pre post mid ex un de semi multi sub inter counter pro vice mis over neo bi x"
)
# Written as one word, and where the second word starts.
FUSED = {"cannot": 3, "gonna": 3, "wanna": 3, "gotta": 3, "outta": 3, "im": 1, "ive": 1, "alot": 1} | {
    word: len(word) - ending
    for ending, words in [
        (2, "dont doesnt didnt cant wont isnt wasnt arent werent havent hasnt couldnt wouldnt shouldnt aint"),
        (2, "youre theyre youve theyve"),
        (1, "thats whats theres hes shes"),
    ]
    for word in words.split()
}

COMBINING = r"\u0300-\u036f\u0591-\u05bd\u0610-\u061a\u064b-\u065f\u0900-\u0963\u0970-\u0dff"
LETTER = rf"[\w{COMBINING}\u00ad\u200c\u200d]"  # with the soft hyphen and joiners
ENDINGS = "com|org|net|edu|gov|io|uk|docx?|xlsx?|pdf|jpg|png|gif|html?|txt|csv|ppt|zip|py|js"
URL_REST = r"[^\s<>\"“”]*[^\s<>\"“”'’.,;:!?()\[\]]"
TOKEN = re.compile(
    rf"""
      (?:https?://|ftp://|www\.|mailto:){URL_REST}
    | (?:\w[\w.+'-]{{0,64}})?@\w[\w-]*(?:\.[\w-]+)*  # address or handle
    | \w[\w.-]{{0,64}}\.(?:{ENDINGS})\b(?:/{URL_REST})?  # site or file
    | (?:\d{{3}}[-/.])?\d{{3}}-\d{{4}}\b | \d{{5}}-\d{{4}}\b | \d-\d{{4}}\b  # telephone number, postcode
    | \d{{1,4}}(?:/\d{{1,4}}){{1,2}}\b | \d{{1,4}}-\d\d?-\d{{2,4}}\b  # date or fraction
    | \d+['’]?s\b | \d+(?:st|nd|rd|th)\b | (?<!\w)['’]\d\ds?\b
    | (?:\d+|(?<![\w.])\.\d+)(?:[.,:\u00a0\u202f]\d+){{0,8}}+(?!{LETTER}{{0,8}}\d)  # number, without its unit
    | (?:[a-z]\.){{2,8}}(?!{LETTER}) | (?:[a-z]\.){{1,8}}[a-z]\b(?![-'’]) | ph\.d\.? | v\d+(?:\.\d+)+
    | [bw]/[co]\b | n/a\b | w/ | [a-z]{{1,2}}&[a-z]\b | \#[a-z]\w+
    | (?:(?:{"|".join(sorted(PREFIXES))})-)?{LETTER}+(?:['’´`]{LETTER}+)*
    | [:;=]-?[()dp](?!\w)\)*  # emoticon
    | [.?!]+ | -+ | ,+ | [*=_~+]+ | <+ | >+ | \$+ | \#+ | '' | `` | ‘’ | ’’
    | .(?:[\ufe0f\U0001f3fb-\U0001f3ff]|\u200d.)*  # any other character, or one emoji
    """,
    re.VERBOSE | re.IGNORECASE,
)
CLITIC = re.compile(r"(?<=.)(?:n['’´`]t|['’´`](?:s|m|d|re|ve|ll))$", re.IGNORECASE)


def split_words(chunk: str) -> tuple[str, ...]:
    """The words of a stretch of text without spaces. Joined, they give it back."""
    return _split_common(chunk) if len(chunk) < 40 else _split(chunk)


def _split(chunk: str) -> tuple[str, ...]:
    if CLITIC.fullmatch("x" + chunk, 1):
        return (chunk,)  # already split off
    words: list[str] = []
    for match in TOKEN.finditer(chunk):
        if len(words) > MAX_WORDS:
            break  # the sentence will be refused
        token = match[0]
        if token == "." and words and _is_abbreviation(words[-1]):
            words[-1] += token
        else:
            words += _split_clitics(token)
    return tuple(words)


_split_common = lru_cache(maxsize=20_000)(_split)


def _is_abbreviation(word: str) -> bool:
    return word.lower() in ABBREVIATIONS or (len(word) == 1 and word.isupper() and word != "I")


def _split_clitics(word: str) -> list[str]:
    if start := FUSED.get(word.lower()):
        return [word[:start], word[start:]]
    clitics: list[str] = []
    while len(clitics) < 2 and word[0].isalpha() and (match := CLITIC.search(word)):
        word, clitics = word[: match.start()], [match[0], *clitics]
    return [word, *clitics]
