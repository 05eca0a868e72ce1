"""The closed classes of words."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


ARTICLES = _set("a an the this these those")
NEGATIONS = _set("not no never none nor neither nobody nothing without unable")
# What each modal makes of its clause.
MODALS = (
    dict.fromkeys(_set("may might can could"), "allowed or possible")
    | dict.fromkeys(_set("must shall"), "required")
    | dict.fromkeys(_set("should ought"), "advised")
    | dict.fromkeys(_set("will would"), "promised")
)
# Words that set how far a rule reaches. Those of one row may stand for each other.
LIMITS = {
    word: row.split()[0]
    for row in (
        "only solely exclusively",
        "all every each",
        "some",
        "always",
        "if when whenever",
        "unless except excluding",
        "before prior",
        "after",
        "until",
        "within",
        "least minimum",
        "most maximum",
        "more over above",
        "less fewer below",
    )
    for word in row.split()
}
POINTERS = _set("it its they their them he his him she her this these those that such")
WE, YOU = _set("we us our ours"), _set("you your yours")
READERS = _set("customer customers user users client subscriber licensee")  # names for "you"
LINKS = _set(
    "and or but if as of to in on at by for with from into than which who whose is are was were "
    "be been being am has have had do does did 's"
)
FUNCTION_WORDS = (
    ARTICLES
    | NEGATIONS
    | POINTERS
    | WE
    | YOU
    | LINKS
    | MODALS.keys()
    | _set("i me my also any all so then there here what when where while whom about other")
)
