"""Pages play, send, repeat and take over in any order. A model says what the export must hold."""

from dataclasses import dataclass, field
from itertools import count

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from support.lab import pick
from support.load import moves_set_aside
from support.page import Page

MOVE = "trial move action state_after"
# Any page can be drawn, but the newest are the likeliest.
AGES = st.sampled_from([0, 0, 0, 0, 1, 1, 2, 3])
PEOPLE = st.sampled_from([0, 0, 1])


@dataclass
class Tab:
    page: Page
    batches: list = field(default_factory=list)
    arrived: set = field(default_factory=set)
    illegal: set = field(default_factory=set)


@dataclass
class Person:
    """The model. It knows no rules, only which tab counts and which moves were forged."""

    tabs: list = field(default_factory=list)
    counting: Tab | None = None
    moves: list = field(default_factory=list)
    aside: list = field(default_factory=list)
    n_other_events: int = 0

    def open(self, page):
        self.counting = Tab(page)
        self.tabs.append(self.counting)
        self.n_other_events += 1

    def tab(self, age):
        return self.tabs[-1 - age % len(self.tabs)]

    def receive(self, tab, events):
        """Returns the standing that the reply must give."""
        has_illegal = False
        for event in (event for event in events if event["n"] not in tab.arrived):
            n = event["n"]
            if self.counting is tab and n != len(tab.arrived) + 1:
                self.counting = None
            tab.arrived.add(n)
            has_illegal |= n in tab.illegal
            if event["type"] != "move":
                self.n_other_events += 1
                continue
            move = str(event["trial"]), str(event["move"]), event["action"], event["to"]
            if self.counting is not tab:
                self.aside.append((*move, "superseded" if self.counting else "past a gap"))
            elif n in tab.illegal:
                self.aside.append((*move, "illegal"))
            else:
                self.moves.append(move)
        if self.counting is tab:
            return "resync" if has_illegal else "ok"
        return "superseded" if self.counting else "resync"


class Protocol(RuleBasedStateMachine):
    def __init__(self, lab, client, study):
        super().__init__()
        self.lab, self.study, self.people = lab, study, [Person(), Person()]
        lab.add_study("dcm", study)
        for person in self.people:
            self.open(person, Page(client, study))

    def open(self, person, page):
        person.open(page)
        if not page.view["position"]["in_session"]:
            page.start_session()

    def post(self, person, tab, events):
        tab.batches.append(events)
        reply = tab.page.post(events).json
        assert reply["standing"] == person.receive(tab, events)
        assert reply["acknowledged"] == max((event["n"] for event in events), default=0)

    @rule(who=PEOPLE, age=AGES, steps=st.lists(st.booleans(), min_size=1, max_size=4))
    def play(self, who, age, steps):
        page = self.people[who].tab(age).page
        for closer in steps:
            if page.state is None:
                page.start_trial()
            page.move(closer)

    @rule(who=PEOPLE, age=AGES)
    def forge_a_move(self, who, age):
        tab = self.people[who].tab(age)
        place = {"trial": tab.page.trial["number"], "move": tab.page.n_moves + 1}
        tab.illegal.add(tab.page.log("move", **place, action="B", to="nowhere")["n"])

    @rule(who=PEOPLE, age=AGES, size=st.integers(1, 12), is_answered=st.booleans())
    def send(self, who, age, size, is_answered):
        tab = self.people[who].tab(age)
        self.post(self.people[who], tab, tab.page.outbox[:size])
        if is_answered:
            del tab.page.outbox[:size]

    @rule(who=PEOPLE, age=AGES, which=st.integers(0, 9))
    def repeat_late(self, who, age, which):
        tab = self.people[who].tab(age)
        if tab.batches:
            self.post(self.people[who], tab, tab.batches[which % len(tab.batches)])

    @rule(who=PEOPLE, age=AGES)
    def skip_ahead(self, who, age):
        tab = self.people[who].tab(age)
        if len(tab.page.outbox) > 6:
            self.post(self.people[who], tab, tab.page.outbox[-1:])

    @rule(who=PEOPLE, is_same_browser=st.booleans())
    def open_another_page(self, who, is_same_browser):
        person = self.people[who]
        if is_same_browser:
            self.send(who, 0, 500, is_answered=True)
        self.open(person, person.tab(0).page.reloaded())

    def teardown(self):
        for person in self.people:
            for tab in person.tabs:
                self.post(person, tab, tab.page.outbox)
        tables = self.lab.tables(self.study)
        for person in self.people:
            name = person.tab(0).page.view["participant"]
            own = {
                table: [row for row in tables[table] if row["participant"] == name]
                for table in ("moves", "events", "participants")
            }
            aside = pick(moves_set_aside(own), f"{MOVE} set_aside")
            assert pick(own["moves"], MOVE) == person.moves
            assert sorted((*move, why.split(":")[0]) for *move, why in aside) == sorted(
                person.aside
            )
            assert len(own["events"]) == person.n_other_events + len(aside)
            assert pick(own["participants"], "n_moves") == [(str(len(person.moves)),)]


def test_the_export_holds_each_event_once_whatever_the_order(lab, client):
    names = (f"study{number}" for number in count())
    run_state_machine_as_test(
        lambda: Protocol(lab, client, next(names)),
        settings=settings(max_examples=15, stateful_step_count=40),
    )
