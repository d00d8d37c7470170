"""A review known to be sound, which tells a broken worker from records that break it."""

import orjson

from topicstars import stages
from topicstars.intake import decode_review
from topicstars.model import Model
from topicstars.ordering import Arrival
from topicstars_services.kafka.messages import Output, encode


def try_sound_review(model: Model | None = None) -> Output:
    """Reads and cleans the review, and with a model, rates it too."""
    names = model.names.values() if model else ()
    text = " ".join(["We liked it, but not the price.", *(f"The {n} was good." for n in names)])
    reviews = [decode_review(orjson.dumps({"review_id": "trial", "text": text}), Arrival())]
    return encode("", stages.run_all(reviews, model)[0] if model else stages.clean(reviews)[0])
