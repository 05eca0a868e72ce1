"""The closed classes of words that the stages look for, each listed once."""


def _listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


INDEFINITE_ARTICLES = _listed("a an")
ARTICLES = INDEFINITE_ARTICLES | {"the"}
DEMONSTRATIVES = _listed("this that these those")
POSSESSIVES = _listed("my our your his her its their")
PERSONAL_PRONOUNS = _listed("i you he she it we they")
RELATIVE_PRONOUNS = _listed("who whom which")
QUESTION_WORDS = _listed("who what which where when why how")
COORDINATORS = _listed("and but & or")
NEGATIVES = _listed("no non not nothing never neither nor")
DO = _listed("do does did")
HAVE = _listed("have has had")
BE = _listed("be am is are was were been being")
PARTICLES = _listed("on off up down in out over away back through around about along apart aside")
PLACE_PREPOSITIONS = _listed("in to from at inside into")
# They give a limit in time, and two limits do not exclude each other.
LIMITS = _listed("by before after until till since within than")
CONDITIONALS = _listed("when where once after while")
FUNCTION_WORDS = frozenset[str]().union(
    *(ARTICLES, DEMONSTRATIVES, POSSESSIVES, PERSONAL_PRONOUNS, RELATIVE_PRONOUNS, COORDINATORS),
    *(DO, HAVE, BE, PARTICLES, PLACE_PREPOSITIONS),
    _listed("some all there here 's me him us them while as of for with by onto under not no"),
)

# Words that one parse may take for mere grammar, and another not.
GRAMMAR_OR_NOT = DO | HAVE | _listed("that who which to by there get gets got")
SAME_WORD = {"an": "a", "me": "i", "him": "he", "them": "they", "us": "we"}
SAME_WORD |= dict.fromkeys(("people", "human", "humans"), "person")
# Pronouns that are a determiner and a noun in one word.
FUSED_PRONOUNS = {"none": ("no", "thing")} | {
    determiner + ending: (determiner, noun)
    for determiner in ("no", "some", "any", "every")
    for ending, noun in {
        "body": "person",
        "one": "person",
        "thing": "thing",
        "where": "place",
    }.items()
}
# A shop may both buy and sell, but what includes a thing does not exclude it.
STATES = _listed("include contain allow permit")
# Verbs with two objects: "give her a key" is "give a key to her".
GIVING = _listed("give send show lend sell offer hand pay teach tell award grant owe")

# ---- What is known to be safe to drop

INTENSIFIERS = _listed("very really extremely highly quite")
# Adjectives that only ever narrow their noun, and whose adverbs only say how.
QUALITIES = _listed(
    "red orange yellow green blue purple pink brown black white gray grey golden blond blonde tan "
    "dark bright pale colorful colourful shiny small little tiny big large huge giant tall short "
    "long wide narrow thin thick fat slim skinny round square deep steep heavy young old older "
    "younger elderly teenage adult ancient modern new fresh male female hot cold warm cool wet dry "
    "clean dirty muddy dusty rusty sandy rocky grassy snowy sunny rainy soft hard smooth rough "
    "sharp sweet sour bitter spicy ripe tasty delicious loud quiet noisy silent quick fast slow "
    "rapid sudden strong weak faint calm happy sad angry hungry thirsty tired sleepy sick ill "
    "healthy nervous proud shy brave eager careful careless polite rude friendly cheerful curious "
    "lazy busy clever smart wise rich wealthy poor famous popular beautiful pretty handsome ugly "
    "cute lovely nice elegant expensive cheap difficult simple interesting boring funny crowded "
    "furry fluffy hairy bald bearded shirtless barefoot striped foreign local urgent good bad"
)
PLACES_AND_TIMES = _listed("here there outside inside outdoors indoors yesterday today again")
# Prepositions and subordinators whose phrase takes nothing back from the event that it describes.
CIRCUMSTANCES = _listed(
    "in on at to from with for into onto near beside behind inside outside across along through "
    "toward towards during after before while when"
)
# They say something of a group that need not hold of its members.
COLLECTIVES = _listed(
    "together total altogether combined jointly collectively respectively between another other"
)

# ---- Signs that one sentence speaks of another

ANAPHORS = _listed("he she it they him her them his its their")
# Kinds of noun, in WordNet, by which a sentence may speak of what another says.
SAYINGS = _listed("statement narrative fiction belief idea imaging")
SENTENCE_ADJECTIVES = _listed("true false untrue wrong incorrect right correct")
POINTERS = _listed("following below above so such")
STOPS = _listed(". ? !")
