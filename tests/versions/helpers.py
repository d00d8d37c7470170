import asyncio
import random
import re

from click.testing import CliRunner

from tools.harness.waiting import wait_until
from tools.harness.workers import Deployment
from topicstars import stages
from topicstars.intake import parse_review
from topicstars.ordering import Arrival
from topicstars_services.cli.models import models
from topicstars_services.store.connection import connect
from topicstars_services.store.registry import Registry
from topicstars_services.store.reviews import ReviewStore
from topicstars_services.store.trainer_status import read_trainer_status

EAGER = {"trainer_poll_seconds": 0.1, "settle_seconds": 0.5, "trainer_lease_seconds": 3}
# A language that the reader does not read.
AMHARIC = "ክፍሉ በጣም ንጹህ ነበር እና አስተናጋጁ ደግ ነበር።"
FAILURE = re.compile(r"bad\.bin|needs NLTK's data")


class Site(Deployment):
    """A deployment, with short ways to its database."""

    def call(self, work):
        async def run():
            async with connect(self.mongo) as database:
                return await work(database)

        return asyncio.run(run())

    def registry(self, work):
        return self.call(lambda database: work(Registry(database)))

    def save(self, reviews):
        self.call(lambda database: ReviewStore(database).save(stages.clean(reviews)))

    def active(self):
        return self.registry(Registry.active)

    def active_model(self):
        version = self.active()["version"]
        return self.registry(lambda registry: registry.load(version))

    def versions(self):
        return self.registry(Registry.versions)

    def wait_for_status(self, words):
        def said():
            status = self.call(read_trainer_status)
            return status and words in status["message"] and status

        return wait_until(said, f"the trainer to say {words!r}")

    def wait_for_ratings(self, count, **query):
        wait_until(
            lambda: self.database.reviews.count_documents({"rated": True, **query}) >= count,
            f"{count} stored ratings with {query}",
        )

    def models(self, *arguments):
        """The output of a `topicstars models` command that succeeds."""
        words = [str(argument) for argument in arguments]
        result = CliRunner().invoke(models, words, env=self.env, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout


def review(review_id, text="The room was clean.", offset=0, **fields):
    return parse_review({"review_id": review_id, "text": text, **fields}, Arrival(offset=offset))


def failing(folder):
    """Settings with which training fails, with a message that `FAILURE` matches."""
    (folder / "bad.bin").write_text("no word vectors")
    return {"method": "paper", "vectors": folder / "bad.bin"}


def raw(reviews, prefix=""):
    return [{"review_id": prefix + r["review_id"], "text": r["text"]} for r in reviews]


def about_the_pool(count):
    """Made-up reviews on a subject that the sample lacks."""
    things = ["pool", "swimming pool", "sauna", "jacuzzi", "spa", "pool deck"]
    sentences = [
        "The {} was {}.",
        "We used the {} every day and it was {}.",
        "A swim in the {} was {}.",
        "The water in the {} felt {}.",
    ]
    verdicts = ["wonderful", "lovely", "great", "freezing", "awful", "relaxing"]
    chance = random.Random(0)

    def sentence():
        return chance.choice(sentences).format(chance.choice(things), chance.choice(verdicts))

    return [review(f"pool{n}", f"{sentence()} {sentence()}") for n in range(count)]
