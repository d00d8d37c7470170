"""Model-written reviews of a video app, in which a few things are said again and again."""

from itertools import cycle, islice
from random import Random
from statistics import mode

from topicstars import rate

TOPICS = {
    "stability": ["crash", "freeze", "bug"],
    "ads": ["ads", "advertising", "commercials"],
    "account": ["account", "login", "password"],
    "picture": ["picture", "video quality", "resolution"],
}

# No model is trained on the last wording of each.
SAYINGS = {
    "crashes": [
        "The app crashes on startup.",
        "It crashes on startup every time.",
        "Crashes on startup, so annoying.",
        "The app crashes when I open it.",
        "It crashes as soon as I open it.",
        "Since Monday it always crashes on startup.",
    ],
    "ads": [
        "Too many ads.",
        "There are too many ads.",
        "Way too many ads, I hate it.",
        "It shows too many ads now.",
        "Far too many ads in every film.",
        "I am sick of it, there are just too many ads.",
    ],
    "login": [
        "I can't log in.",
        "Can't log in to my account.",
        "I can't log in, which is infuriating.",
        "I can't log in any more.",
        "It won't let me log in.",
        "For two days I can't log in at all.",
    ],
    "picture": [
        "Great picture quality.",
        "The picture quality is excellent.",
        "Great picture quality, I love it.",
        "It has great picture quality.",
        "The picture quality is great.",
        "Really great picture quality here.",
    ],
    "dark mode": [
        "Please add a dark mode.",
        "Please add dark mode!",
        "Could you add a dark mode?",
        "I wish it had a dark mode.",
        "It would be nice to have a dark mode.",
        "Would you please add a dark mode soon?",
    ],
    "battery": [
        "It drains my battery.",
        "The app drains my battery.",
        "Drains my battery, awful.",
        "It drains my battery far too fast.",
        "This drains the battery terribly.",
        "Sadly it really drains my battery.",
    ],
    "subtitles": [
        "The subtitles are out of sync.",
        "Subtitles are out of sync, awful.",
        "Subtitles are always out of sync.",
        "Sadly the subtitles are out of sync.",
        "The subtitles are badly out of sync.",
        "Annoyingly, my subtitles are out of sync.",
    ],
}
KNOWN = {
    "crashes": "complaint",
    "ads": "complaint",
    "login": "complaint",
    "picture": "praise",
    "dark mode": "request",
}
VAGUE = [
    "Terrible app.",
    "This is the worst app ever.",
    "Awful, please fix it.",
    "Very bad.",
    "I hate it.",
    "Horrible update.",
    "Very disappointed.",
    "Total rubbish.",
]
_PLEASED = ["Great app.", "I love it.", "Very good.", "Best app ever.", "Really nice, thanks."]
_ASIDES = [
    f"{who} {verb} it {when}."
    for who in ("I", "We", "My kids", "My parents", "Our neighbours")
    for verb in ("installed", "got", "tried", "downloaded")
    for when in ("last week", "in spring", "a year ago", "on holiday", "yesterday", "at work")
]


def written(label, sentences, count):
    """Give reviews of one sentence each and an aside, with ids that start with the label."""
    asides = Random(label).sample(_ASIDES, count)
    return [
        {"review_id": f"{label}-{n}", "text": f"{asides[n]} {sentence}"}
        for n, sentence in enumerate(islice(cycle(sentences), count))
    ]


def saying(thing, count=20, label=None):
    return written(label or thing, SAYINGS[thing][:-1], count)


def unseen(thing):
    return SAYINGS[thing][-1]


def found_in(text, model):
    """Give the ids of a text's subtopics."""
    return [subtopic["id"] for subtopic in next(rate([text], model))["subtopics"]]


def commonest(thing, model):
    """Give the subtopic that the reviews which say a thing get most, as events show it."""
    given = [each for event in rate(saying(thing), model) for each in event["subtopics"]]
    assert given, f"{thing} has no subtopic"
    return given[mode(map(given.index, given))]


REVIEWS = [
    *(review for thing in KNOWN for review in saying(thing)),
    *written("vague", VAGUE, 40),
    *written("pleased", _PLEASED, 40),
]
