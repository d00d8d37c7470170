import pytest

from topicstars.paper.cleaning import clean_text
from topicstars.paper.words import normalise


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


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" \r\n", ("skipped", "blank", None, 0)),
        ("n/a.", ("skipped", "placeholder", None, 0)),
        ("The guest left early. This is an automated message.", ("skipped", "automated", None, 0)),
        ("Die Wohnung war sehr sauber und ruhig.", ("unsupported_language", None, "de", 0)),
        ("部屋はとてもきれいでした。", ("unsupported_language", None, "ja", 0)),
        ("Superb! We slept well.", (None, None, "en", 2)),
        ("Sofa too tinyKitchenStayed in September 2024", (None, None, "en", 1)),
        ("Lovely café, gracias Begoña!", (None, None, "en", 1)),
        ("👍", (None, None, "en", 1)),
    ],
)
def test_only_english_reviews_get_passages(nltk_files, text, expected):
    status, reason, language, passages = clean_text(text)
    assert (status, reason, language, len(passages)) == expected
