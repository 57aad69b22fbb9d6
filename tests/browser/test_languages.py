from playwright.sync_api import expect

from support.players import Child, seat_adult


def test_a_spanish_browser_plays_in_spanish_unless_the_study_names_a_language(lab, url, new_page):
    adult = seat_adult(lab, url, new_page(locale="es-AR"), trials=1, first_block_trials=1)
    assert "Lleva la rana al trébol" in adult.instructions
    adult.next_trial()
    expect(adult.page.locator("#board")).to_contain_text("Ronda 1 de 1")
    adult.solve()
    expect(adult.card("finished")).to_contain_text("Gracias por jugar")

    lab.add_study("dcm", "pinned", around={"texts": {"language": "en"}}, practice=False)
    child = Child(adult.page, url, "pinned")
    assert "Take everyone home" in child.read_instructions()
    expect(child.page.locator("html")).to_have_attribute("lang", "en")
