"""axe-core's verdict on a page, by all of its default rules."""

from pathlib import Path

_SOURCE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"


def violations(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(f"() => {{ {_SOURCE.read_text('utf-8')} }}")
    found = page.evaluate("axe.run({ iframes: false, preload: false }).then((r) => r.violations)")
    return [(rule["id"], node["html"][:200]) for rule in found for node in rule["nodes"]]
