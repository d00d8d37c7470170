import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicstars import stages
from topicstars.intake import parse_review
from topicstars.ordering import Arrival
from topicstars.paper.words import normalise
from topicstars.text.passages import split_passages

PIECES = ["good", "room", "but", "and", "The", "St.", "N/A", "<br/>", "😍", "isn’t", "3.5", "é"]
GAPS = ["", " ", ", ", ". ", "!", "\r", "\n", "; ", " - ", ")", "\0", "\u2028"]
reviews = st.lists(st.sampled_from(PIECES + GAPS) | st.text(max_size=3), max_size=40).map("".join)


def passages(text):
    return [text[passage["start"] : passage["end"]] for passage in split_passages(text)]


def triage(text):
    [event] = stages.clean([parse_review({"review_id": 1, "text": text}, Arrival())])
    return event["status"], event["reason"] or event["language"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Cosy flat but a noisy street.", ["Cosy flat", "a noisy street."]),
        ("Cosy\xa0flat\xa0but\xa0noisy.", ["Cosy\xa0flat", "noisy."]),
        ("Soft bed, cold shower, kind host", ["Soft bed", "cold shower", "kind host"]),
        ("The bed was soft and the tap was broken.", ["The bed was soft", "the tap was broken."]),
        ("great view tiny room very rude staff!", ["great view", "tiny room", "very rude staff!"]),
        ("Nice flat, shame about the noise", ["Nice flat", "shame about the noise"]),
        ("The bed and sofa were soft.", ["The bed and sofa were soft."]),
        ("It was clean, quiet and warm.", ["It was clean, quiet and warm."]),
        ("Nothing but praise.", ["Nothing but praise."]),
        ("Near St. Paul for $3.50 a day.", ["Near St. Paul for $3.50 a day."]),
        ("Kind host.Cold room", ["Kind host.", "Cold room"]),
        ("no helpGood view", ["no help", "Good view"]),
        ("N/AThe view (from bed)Good bar", ["N/A", "The view (from bed)", "Good bar"]),
        ("My MacBook is fine", ["My MacBook is fine"]),
        ("Nice<br/>Cheap\rhttps://example.com/a.b", ["Nice", "Cheap"]),
        ("😍 Lovely. 👎 Loud.", ["😍 Lovely.", "👎 Loud."]),
    ],
)
def test_text_is_cut_where_its_opinion_may_change(text, expected):
    assert passages(text) == expected


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("It WASN’T goooood or comfortble", "it was not good or comfortable"),
        ("dissapointed, 3/10 but view 4.5/5", "disappointed , bad but view excellent"),
        ("didnt luv the apt", "did not love the apartment"),
        ("<b>fish</b> &amp; chips www.example.com", "fish and chips"),
        ("a fine airbnb", "a fine airbnb"),
        ("Thanks Zoltan 👍", "thanks Zoltan good"),
    ],
)
def test_words_are_mended_and_names_left_alone(typed, plain):
    assert normalise(typed) == plain.split()


def test_pages_with_no_punctuation_are_cut_at_spaces():
    text = "nice room " * 5_000
    found = passages(text)
    assert max(map(len, found)) < 500
    assert " ".join(found) == text.strip()


@given(reviews)
def test_passages_lie_in_order_inside_the_text_and_hold_words(text):
    position = 0
    for passage in split_passages(text):
        assert position <= passage["start"] < passage["end"] <= len(text)
        assert passage["words"].split(" ") == passage["words"].split()
        position = passage["end"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" \r\n", ("skipped", "blank")),
        ("n/a.", ("skipped", "placeholder")),
        ("The guest left early. This is an automated message.", ("skipped", "automated")),
        ("Die Wohnung war sehr sauber und ruhig.", ("unsupported_language", "de")),
        ("部屋はとてもきれいでした。", ("unsupported_language", "ja")),
        ("Superb!", (None, "en")),
        ("Sofa too tinyKitchenStayed in September 2024", (None, "en")),
        ("Lovely café, gracias Begoña!", (None, "en")),
        ("👍", (None, "en")),
    ],
)
def test_only_what_cannot_be_rated_is_set_aside(text, expected):
    assert triage(text) == expected
