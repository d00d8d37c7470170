import random

import pytest

from tests.conftest import SAMPLE_TOPICS
from tools.measure.data import read_records
from topicstars import TrainingOptions, stages, train
from topicstars.errors import TooFewReviews
from topicstars.text.cleaning import clean_text
from topicstars.training.boilerplate import find_footers
from topicstars.training.fitting import train as train_on_parsed
from topicstars.training.sampling import sample_reviews as choose


def test_a_few_hundred_reviews_give_topics_that_a_host_would_recognise(found_model, stars):
    assert {"location", "cleanliness", "host"} <= found_model.names.keys()
    assert all(len(topic.words) == len(topic.weights) > 0 for topic in found_model.topics)
    found = stars("The host was wonderful but the place was dirty.", found_model)
    assert found["host"] >= 4
    assert found["cleanliness"] <= 2


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("airbnb-boston-1k.csv", {"location", "cleanliness", "host", "bathroom"}),
        ("exports/google-play.csv", {"app"}),
        ("exports/yelp.json", {"food"}),
        ("streams/netflix.csv.gz", {"price", "ads", "login"}),
    ],
)
def test_real_reviews_give_the_topics_that_they_are_about(shared_data, name, expected):
    assert expected <= train(read_records(shared_data / "data" / name)).names.keys()


@pytest.mark.parametrize("remarks", [["Lovely bed."], ["Nice bed.", "Rude host.", "It rained."]])
def test_reviews_of_very_few_subjects_train_too(remarks):
    verdicts = [f"The bed was {word}." for word in ("great", "awful", "good", "bad", "perfect")]
    assert {"bed"} <= train(remarks * 100 + verdicts).names.keys() <= {"bed", "host", "staff"}


def test_the_same_reviews_in_any_order_give_the_same_version(sample_reviews, sample_model):
    assert train_on_parsed(sample_reviews[::-1], SAMPLE_TOPICS).version == sample_model.version


def test_a_hosts_name_is_in_no_topic(sample_reviews):
    chance, names = random.Random(0), ["Bill", "Grace", "Oksana"]
    remarks = ["was so helpful", "was a great host", "is very responsive", "was friendly"]
    model = train(
        f"{chance.choice(names)} {chance.choice(remarks)}. {review['text']} Thanks to {name}!"
        for review, name in zip(sample_reviews, names * 100, strict=False)
    )
    words = {word.capitalize() for topic in model.topics for word in (topic.id, *topic.words)}
    assert words.isdisjoint(names)


def test_topics_can_be_given_and_discovered_at_once(sample_reviews):
    options = TrainingOptions(discover=True)
    model = train_on_parsed(sample_reviews, {"hygiene": ["clean", "dirty"]}, options=options)
    assert {"hygiene", "location"} <= model.names.keys()
    assert "cleanliness" not in model.names


def test_too_few_reviews_are_told_how_many_are_needed():
    with pytest.raises(TooFewReviews, match=r"at least 100 .* there are 30; .* topics file"):
        train(["Lovely room."] * 30 + [""] * 100)


def test_a_given_topics_words_stay_on_its_subject(sample_model):
    words = {topic.id: set(topic.words) for topic in sample_model.topics}
    assert {"clean", "dirty"} <= words["cleanliness"]
    assert words["cleanliness"].isdisjoint({"host", "location", "price", "the", "was"})


def reviews_of(subjects, verdicts, joiner=" "):
    chance = random.Random(0)
    return [
        joiner.join(subject + chance.choice(verdicts) for subject in chance.sample(subjects, 2))
        for _ in range(200)
    ]


@pytest.mark.parametrize(
    ("subjects", "verdicts", "names"),
    [
        (
            ["La comida ", "La ubicación ", "La limpieza "],
            ["es excelente.", "es muy mala.", "nos pareció muy buena.", "era horrible."],
            {"food": "Comida", "location": "Ubicación", "cleanliness": "Limpieza"},
        ),
        (
            ["这个电池", "这个屏幕", "这个价格"],
            ["非常好。", "太差了。", "让人很满意。", "真的不行。"],
            {"battery": "电池", "screen": "屏幕", "price": "价格"},
        ),
    ],
)
def test_topics_are_found_and_named_in_the_reviews_language(subjects, verdicts, names):
    assert train(reviews_of(subjects, verdicts)).names == names


def test_a_subject_that_no_catalogue_lists_is_found():
    subjects = ["The price was ", "The delivery was ", "The handle was ", "The lid was "]
    subjects += [f"Day {n} was " for n in range(12)]
    model = train(reviews_of(subjects, ["great.", "awful.", "excellent.", "disappointing."]))
    assert {"Price", "Delivery", "Handle"} <= set(model.names.values())


def test_a_sample_is_bounded_and_does_not_depend_on_the_order(sample_reviews):
    sample = choose(sample_reviews, 50)
    assert len(sample) == 50
    assert sample == choose(reversed(sample_reviews), 50)
    assert len({review["item_id"] for review in sample}) > 5


@pytest.mark.parametrize(
    ("ending", "one_in", "is_footer"),
    [
        ("Sent from my phone", 8, True),
        ("Find the best rooms with our wonderful app", 1, True),
        ("The bathroom was filthy", 3, False),
    ],
)
def test_a_sites_footer_is_told_from_a_common_verdict(sample_reviews, ending, one_in, is_footer):
    texts = [f"{r['text']}\n{ending * (n % one_in == 0)}" for n, r in enumerate(sample_reviews)]
    assert bool(find_footers([clean_text(text).passages for text in texts])) == is_footer


def test_a_footer_is_neither_tagged_nor_scored(sample_reviews, rated):
    footer = "Find the best rooms with our wonderful app"
    model = train([f"{review['text']}\n{footer}" for review in sample_reviews], SAMPLE_TOPICS)
    event = rated(f"Rude host.\n{footer}", model)
    assert [rating["topic"] for rating in event["ratings"]] == ["host"]
    assert event["overall"] < 2


def test_reviews_of_another_cleaning_are_cleaned_again(sample_reviews, sample_model):
    cleaned = stages.clean(sample_reviews[:20])
    stale = [event | {"cleaning": "older", "passages": []} for event in cleaned]
    assert stages.tag(stale, sample_model) == stages.tag(cleaned, sample_model)
