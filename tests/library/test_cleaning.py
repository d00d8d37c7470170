import html
import random
import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicstars.intake import MAX_TEXT_CHARACTERS
from topicstars.text.cleaning import clean_text
from topicstars.text.words import words_of

PROSE = [
    "good",
    "room",
    "The",
    "St.",
    "😍",
    "isn’t",
    "3.5",
    "é",
    "部屋",
    "。",
    " ",
    ", ",
    ". ",
    "?",
]
MARKUP = ["<br/>", "<b>", "&amp;", "&#39;", "&amp;quot;", "\r", "\n", "\0", "\u200b", "\xa0"]
LAYOUT = [
    *("Pros:", "Cons", "none", "Overall", "+ ", "- ", "•", "|", "Food: 1", "2/10", "★", "Not!"),
    *("(Original)", "(Translated by Google)", "Response from the owner:", "Read more", "Food\n"),
    *("\n\n", "<li>", "<", "&", "www.a.com", "a@", "[", "](http://", ":", "(", "\u0301", "\ud800"),
]


def texts(pieces):
    return st.lists(pieces, max_size=40).map("".join)


def cases(*rows):
    """Each row is a text, and its passages with "¦" between them."""
    return pytest.mark.parametrize(("text", "expected"), rows)


def words(text):
    return " ¦ ".join(passage["words"] for passage in clean_text(text).passages)


def spans(text):
    return [text[passage["start"] : passage["end"]] for passage in clean_text(text).passages]


def check_passages(text):
    status, _, _, passages = clean_text(text)
    assert (status is None) == bool(passages)
    position = sentence = 0
    for passage in passages:
        assert position <= passage["start"] < passage["end"] <= len(text)
        assert passage["sentence"] >= sentence
        assert passage["words"].split(" ") == passage["words"].split()
        assert len(passage["words"].encode().decode()) < 400
        position, sentence = passage["end"], passage["sentence"]


@cases(
    ("I wouldn&#39;t. Fish &amp;amp; chips &lt;3", "I wouldn't. ¦ Fish & chips <3"),
    ("Didn&amp;#x27;t sleep&#46;&nbsp;Loud", "Didn't sleep. ¦ Loud"),
    ("Nice&lt;br /&gt;So <b>cheap</b>!", "Nice ¦ So cheap!"),
    ("Our B&B is <a bit small, 5 > 4; R&D;", "Our B&B is <a bit small, 5 > 4; R&D;"),
    ("See [my post](https://a.org/b) or www.a.com, a@b.org.", "See my post or,."),
    ("\ufeffSpot\xadless\u200b\xa0 \tflat.\xa0GOOOOD 👩‍🍳", "Spotless flat. ¦ GOOOOD 👩‍🍳"),
    ("Good bed.\\n\\nBad bath", "Good bed. ¦ Bad bath"),
    ("Odd &#" + "9" * 20, "Odd &#" + "9" * 20),
)
def test_markup_goes_and_the_wording_stays(text, expected):
    assert words(text) == expected


@cases(
    ("Kind host.Cold room. no heat.awful", "Kind host. ¦ Cold room. ¦ no heat. ¦ awful"),
    ("(Too small!)No bar. - Loud.(Very)", "(Too small!) ¦ No bar. ¦ - Loud. ¦ (Very)"),
    ("no helpGood view", "no help ¦ Good view"),
    ("LocationThe view (from bed)Great bar", "Location ¦ The view (from bed) ¦ Great bar"),
    ("Bed, sofa etc. The rest was 4.5/5. Fine", "Bed, sofa etc. ¦ The rest was 4.5/5. ¦ Fine"),
    ("部屋はきれい。でも高い！", "部屋はきれい。 ¦ でも高い！"),
    ("खाना अच्छा था। कमरा गंदा था।", "खाना अच्छा था। ¦ कमरा गंदा था।"),
    ("Всё плохо.не советую", "Всё плохо. ¦ не советую"),
    ("The room? Tiny. The bar was good.", "The room? Tiny. ¦ The bar was good."),
    ("Great service... Not! Bye.", "Great service... Not! ¦ Bye."),
    ("Lovely. 😍😍 Loud, though.\n👎", "Lovely. 😍😍 ¦ Loud, though. 👎"),
    ("Location:\nFar out.\nStaff\nRude", "Location: Far out. ¦ Staff: Rude"),
    ("Great stay\nThe host was so kind.", "Great stay ¦ The host was so kind."),
    ("Rating?\n2", "Rating? 2"),
)
def test_sentences_are_split_and_keep_their_context(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Cosy flat but a noisy street, and rude staff.",
        "Dr. Lee is near St. Paul, approx. 5 min. away, for $3.50 at 9 a.m. daily.",
        "My MacBook, iPhone and airPods came from Booking.com in the U.S. store.",
        "Das Zimmer im 3. Stock war z. B. laut bzw. heiß.",
        "It was... fine (really!) for a night.",
        "The one thing I liked: the view",
        "What I liked about it was the pool",
        "No response from the owner: we called three times that night.",
        "Owner response: very quick",
        "The charger (original) broke in a week",
        "Good book (translation is poor)",
        "Parking: 5 minutes away",
        "Open 24/7",
        "Helpful",
        "-5 degrees inside",
        "10/10",
    ],
)
def test_lookalikes_are_left_whole(text):
    assert words(text) == text


@cases(
    (
        "The flat was close to the station and never\r\nfelt noisy\r\nKind host",
        "The flat was close to the station and never felt noisy ¦ Kind host",
    ),
    (
        "The flat was close to the station and never\nfelt noisy, even when we slept right beside\n"
        "Main Street.",
        "The flat was close to the station and never felt noisy, even when we slept right beside "
        "Main Street.",
    ),
    ("It was not\nclean", "It was not clean"),
    ("great view\nrude staff", "great view ¦ rude staff"),
    ("- soft bed,\n- cold shower\n1. Loud\n2) Dark", "soft bed, ¦ cold shower ¦ Loud ¦ Dark"),
)
def test_wrapped_lines_are_joined_and_real_ones_are_not(text, expected):
    assert words(text) == expected


@cases(
    ("Pros: view Cons: parking, bathroom.", "Pros: view ¦ Cons: parking ¦ Cons: bathroom."),
    ("Nice. Pros - view. Cons - noise", "Nice. ¦ Pros: view. ¦ Cons: noise"),
    (
        "**Pros**\n- bed\n\n- view\nCONS\n- noise\n\nBye",
        "Pros: bed ¦ Pros: view ¦ Cons: noise ¦ Bye",
    ),
    ("Cons:\n\nnoise\n\ndust\n\nVerdict: fine", "Cons: noise ¦ Cons: dust ¦ fine"),
    ("Cons: small, but cosy. Overall good.", "Cons: small, but cosy. ¦ Overall good."),
    ("<h3>Liked</h3><ul><li>bed</li><li>view</li></ul>", "Pros: bed ¦ Pros: view"),
    ("Liked · The pool\nDisliked · No Negative", "Pros: The pool"),
    ("What do you dislike about Acme Mail?\nThe search.", "Cons: The search."),
    ("Cons: None so far. Would buy again!", "Would buy again!"),
    ("Cons:\nn/a\n\nGreat stay", "Great stay"),
    ("+ cheap\n- loud\nBye", "Pros: cheap ¦ Cons: loud ¦ Bye"),
    ("Cons:\n- noise\nThe host was kind.", "Cons: noise ¦ The host was kind."),
    ("Cons: noise. I would stay again.", "Cons: noise. ¦ I would stay again."),
    ("Cons:\nIt is loud.\nIt is dark.", "Cons: It is loud. ¦ Cons: It is dark."),
    ("👍 Liked: bed 👎 Disliked: noise", "Pros: bed ¦ Cons: noise"),
    ("+ cheap - loud", "Pros: cheap ¦ Cons: loud"),
    ("Plus: price\nMinus: size", "Pros: price ¦ Cons: size"),
    ("Достоинства: цена Недостатки: нет Комментарий: беру", "Pros: цена ¦ беру"),
    ("优点：便宜、好看缺点：太吵", "Pros: 便宜 ¦ Pros: 好看 ¦ Cons: 太吵"),
)
def test_items_under_a_heading_say_which_side_they_are_on(text, expected):
    assert words(text) == expected


@cases(
    ("Loved it Food: 5 Service: 4", "Loved it ¦ Food: 5 ¦ Service: 4"),
    ("Meh. Food: 1 | Service: 5", "Meh. ¦ Food: 1 ¦ Service: 5"),
    ("Value for money 2/10, Rooms ★★☆☆☆", "Value for money: 1 ¦ Rooms: 2"),
    ("Food: 4.5/5 Decor: 3 stars\nWifi - 70/100", "Food: 5 ¦ Decor: 3 ¦ Wifi: 4"),
    ("Food: 9 | Service: 4 | Nights: 3", "Food: 5 ¦ Service: 2 ¦ Nights: 3"),
    ("Nights: 7 | Food: 5 | Staff: 4", "Nights: 7 ¦ Food: 5 ¦ Staff: 4"),
)
def test_subratings_are_put_out_of_five(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Great bed Read more",
        "Great bed\nAna, Manager at The Inn, responded to this review\nThank you!",
        "Great bed\nHelpful?\n3 people found this helpful.\nHelpful\nReport",
        "Reviewed in the United States on May 3, 2021\nVerified Purchase\nGreat bed",
        "Great bedDate of stay: May 2024",
        "Great bed\nResponse from the owner 2 days ago\nWe are so sorry about the awful smell.",
        "Great bed\nResponse from Ana: Thank you, you were wonderful guests!",
        "(Translated by Google) Great bed",
        "(Translated by Google) Great bed\n\n(Original)\nძალიან კარგი საწოლი",
    ],
)
def test_the_page_around_a_review_is_dropped(text):
    assert words(text) == "Great bed"
    assert spans(text) == ["Great bed"]


@pytest.mark.parametrize(
    "layout",
    [
        "(Translated by Google) {english}\n\n(Original)\n{german}",
        "{german}\n\n(Translated by Google)\n{english}",
        "(Original) {german} (Translated by Google) {english}",
        "{german}\nEnglish translation: {english}",
    ],
)
def test_a_translation_and_its_original_count_once(layout):
    german = "Das Zimmer war sehr sauber."
    text = layout.format(german=german, english="The room was very clean.")
    assert (spans(text), clean_text(text).language) == ([german], "de")


def test_spans_point_into_the_original_and_leave_out_headings():
    text = "😍 <i>Cons:</i> &quot;bed&quot;, caf&eacute;<br>Food 2/10"
    assert spans(text) == ["&quot;bed&quot;", "caf&eacute;", "Food 2/10"]


@pytest.mark.parametrize(
    ("clause", "longest"), [("the room was nice, ", 300), ("房间很干净，", 100)]
)
def test_a_long_sentence_is_cut_at_its_commas(clause, longest):
    found = spans(clause * 100)
    assert longest / 2 < max(map(len, found)) <= longest
    assert {span[-1] for span in found} == {clause.strip()[-1]}
    assert sum(span.count(clause.strip()) for span in found) == 100


@pytest.mark.parametrize(
    ("reason", "examples"),
    [
        ("blank", ["", " \r\n", "...", "<br/>&nbsp;\u200b"]),
        ("placeholder", ["n/a.", "Not applicable", "1", "Keine Angabe", "特になし", "Cons: none"]),
        ("automated", ["The host canceled this reservation. This is an automated posting."]),
    ],
)
def test_what_holds_no_review_is_skipped(reason, examples):
    for text in examples:
        assert clean_text(text) == ("skipped", reason, None, [])


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("Great stay", ["en"]),
        ("Lovely café, and the host was great, gracias Begoña!", ["en"]),
        ("Die Wohnung war sehr sauber und ruhig.", ["de"]),
        ("部屋はとてもきれいでした。", ["ja"]),
        ("Всё плохо", ["ru", None]),
        ("Location perfetta", ["it", None]),
        ("khana bahut accha tha lekin kamra ganda tha", ["hi", None]),
        ("👍", [None]),
        ("ಠ_ಠ", [None, "kn"]),
    ],
)
def test_readable_text_gets_its_language_or_none(text, codes):
    status, _, language, _ = clean_text(text)
    assert status is None
    assert language in codes


@cases(
    ("ძალიან კარგი", "ka"),
    ("உணவு மிகவும் நன்றாக இருந்தது", "ta"),
    ("A szoba nagyon tiszta volt, és a házigazda nagyon kedves és segítőkész.", "hu"),
)
def test_other_languages_are_set_aside(text, expected):
    assert clean_text(text) == ("unsupported_language", None, expected, [])


@cases(
    ("Didn’t LIKE it.The café, 4.5 😍", "didn't like it the café 4.5"),
    ("房间很干净", "房间 很 干净"),
    ("部屋はきれい", "部屋 は きれい"),
    ("อาหารอร่อยมาก", "อาหาร อร่อย มาก"),
    ("अच्छा कमरा, İyi", "अच्छा कमरा iyi"),
)
def test_words_are_found_in_any_script(text, expected):
    assert words_of(text) == expected.split()


@given(texts(st.sampled_from(PROSE + MARKUP + LAYOUT) | st.text(max_size=3)))
def test_passages_lie_in_order_inside_any_text(text):
    check_passages(text)
    assert all(words_of(text))


@given(texts(st.sampled_from(PROSE + MARKUP)))
def test_spans_hold_the_letters_of_their_words_and_none_is_lost(text):
    def letters(stretch):
        plain = re.sub("<br/>|<b>", "", html.unescape(html.unescape(stretch)))
        return "".join(filter(str.isalpha, unicodedata.normalize("NFC", plain)))

    found = [letters(passage["words"]) for passage in clean_text(text).passages]
    assert list(map(letters, spans(text))) == found
    assert "".join(found) == letters(text)


def test_seeded_jumbles_give_sound_passages():
    chance = random.Random(0)
    for _ in range(3_000):
        check_passages("".join(chance.choices(PROSE + MARKUP + LAYOUT, k=chance.randrange(30))))


# A pattern that took quadratic time would need minutes for any of these.
@pytest.mark.timeout(30)
@pytest.mark.parametrize(
    ("opening", "unit"),
    [
        ("a", "\u0301\u0316"),
        ("&#", "9"),
        ("&", "amp;"),
        ("a:", " "),
        ("a", ".!"),
        ("<a ", "x="),
        *(("", unit) for unit in ("a", ".", "!", "a@", "http://", "<script", "★", "房", "a, 1/")),
        ("Cons:", "a long question? "),
    ],
    ids=ascii,
)
def test_the_longest_hostile_text_is_cleaned(opening, unit):
    text = (opening + unit * MAX_TEXT_CHARACTERS)[: MAX_TEXT_CHARACTERS - 1] + "b"
    check_passages(text)
    assert words_of(text)
