"""Words that reviews of anything use, and that therefore never make a topic."""

from typing import Final

_GENERIC_WORDS: Final = frozenset(
    """
    thing stuff lot bit way kind sort type part side point reason fact case end number couple rest
    something anything everything nothing someone anyone everyone everybody none other others plenty
    time minute hour day night week weekend month year morning evening afternoon today date moment
    spring summer winter fall holiday vacation trip stay visit experience future beginning
    people person guy man woman lady folk family friend wife husband partner son daughter mom mother
    dad father parent sister brother boyfriend girlfriend group guest traveler visitor user reviewer
    place spot product item one gem choice option review star rating comment opinion expectation
    problem issue complaint trouble concern downside drawback plus bonus pro con need thanks thank
    use try look love wish hope help work course top bottom front back mind idea sense level amount
    good great nice bad poor excellent amazing awesome wonderful fantastic perfect lovely beautiful
    terrible awful horrible best better worse worst fine ok okay decent super superb outstanding
    incredible exceptional fabulous terrific brilliant gorgeous cool pleasant enjoyable happy glad
    satisfied pleased disappointed disappointing impressed favorite sure able real true actual whole
    new old big small little large huge tiny long short high low many much several first second last
    next different same right wrong easy hard full extra overall main special available free cute
    average standard typical mediocre general entire total complete less least half piece
    simple basic regular normal usual possible ready willing due previous past similar various
    """.split()  # noqa: SIM905
)


def is_generic(word: str) -> bool:
    return word in _GENERIC_WORDS or word.removesuffix("s") in _GENERIC_WORDS
