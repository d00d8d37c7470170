"""Groups a JSON list of passages with BERTopic's defaults. It runs in a Python of its own."""

import json
import sys
from collections import defaultdict

from bertopic import BERTopic

_OUTLIERS = -1


def main() -> None:
    passages, groups = json.load(sys.stdin), defaultdict(list)
    model = BERTopic()
    topics, _ = model.fit_transform(passages)
    for passage, topic in zip(passages, topics, strict=True):
        if topic != _OUTLIERS:
            groups[", ".join(word for word, _ in model.get_topic(topic)[:4])].append(passage)
    json.dump(groups, sys.stdout)


if __name__ == "__main__":
    main()
