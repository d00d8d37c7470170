import pytest

from topicstars import load_seeds
from topicstars.errors import InvalidTopics


@pytest.fixture
def load(tmp_path):
    def load(content):
        (tmp_path / "topics.yaml").write_bytes(content)
        return load_seeds(tmp_path / "topics.yaml")

    return load


@pytest.mark.parametrize(
    "content",
    [
        b"noise: [loud, no, 24]\ncheck_in: [check in]\n",
        b"\xef\xbb\xbf# Ours\r\n\r\nnoise: Loud, NO; 24,\r\ncheck_in:\r\n",
        b"noise:\n\t- loud\n\t- no\n\t- 24\ncheck_in: []",
        b'{"noise": ["loud", "no", 24, "loud"], "check_in": "check in"}',
    ],
)
def test_it_reads_alike_however_it_is_typed(load, content):
    assert load(content) == {"noise": ["loud", "no", "24"], "check_in": ["check in"]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "expected a topic"),
        (b"- location\n- price", "expected a topic"),
        (b"price: [cost\nbed: [soft]", "not valid YAML.*line 1"),
        (b"price: [cost]\nPrice: [fee]", "'Price' is listed twice"),
        (b"price: {cost: 1}", "plain list of words"),
        (b"price: ['$']", "not a word"),
        ("café: [tea]".encode("cp1252"), "save it as UTF-8"),
        (b"".join(b"t%d: [a]\n" % n for n in range(101)), "100 topics"),
        (b"a: " + b"[" * 5_000, "not valid YAML"),
        (b'a: "\\UFFFFFFFF"', "not valid YAML"),
        (b'a: "tea \\ud83d"', "half a character"),
        (b"[a]: b", "plain words"),
        (b"a: [&x " + b"b" * 1_000 + b", *x" * 50 + b"]", "characters of seeds"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_is_named_with_its_file(load, content, cause):
    with pytest.raises(InvalidTopics, match=f"topics.yaml: .*{cause}"):
        load(content)
