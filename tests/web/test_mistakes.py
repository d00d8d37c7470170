import pytest
from playwright.sync_api import expect

from tests.web.events import HOSTILE


def test_a_long_search_keeps_the_form_and_is_explained_beside_its_field(site, page):
    words = f"{HOSTILE} {'long ' * 300}"
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{site.url}/reviews?item=attic")
    field = page.get_by_label("Words")

    field.fill(words)
    field.press("Enter")

    expect(field).to_have_accessible_description("Use at most 200 characters.")
    expect(field).to_have_value(words)
    expect(field).to_be_focused()
    expect(page.locator("[name=item]")).to_have_value("attic")
    expect(page.get_by_role("alert")).to_contain_text("not applied")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize(
    ("path", "said"),
    [
        ("/item", ["“<bdi>id</bdi>” in the address: This is needed."]),
        ("/review", ["“<bdi>id</bdi>” in the address: This is needed."]),
        ("/reviews?since=soon&page=0", ['id="mistake-since">Give a date', "Give 1 or more."]),
        ("/reviews?stars=many", ["Give a whole number."]),
        ("/?since=2025-03-01&until=2025-01-01", ['aria-invalid="true"', 'class="mistake"']),
        ("/?unit=month&before=2025-02-01&after=2025-01-01", ['class="mistake"', "<form"]),
        ("/items?order=up", ['id="mistake-order">Choose']),
    ],
)
def test_every_mistake_in_an_address_is_said_in_plain_words(site, path, said):
    page = site.http.get(path)

    assert page.status_code == 422
    assert [words for words in said if words not in page.text] == []
    assert "query." not in page.text


def test_the_api_names_each_mistaken_field(site):
    answer = site.http.get("/api/reviews?since=soon&page=0").json()

    assert answer["fields"] == {
        "since": "Give a date, such as 2025-01-31.",
        "page": "Give 1 or more.",
    }
