"""A large study, made by copying the rows of a few simulated participants."""

from sqlalchemy import String, cast, func, insert, literal, select, update

from forethought.store.tables import events, moves, participants, sessions, studies, trials

from support.lab import Lab

ORIGINALS, MOVES_EACH = 20, 1000
p = participants.c


def begin(lab: Lab) -> None:
    """They are marked as people, whom the dashboard shows, and cut to the same length."""
    lab.add_study("knight", first_block_trials=10)
    lab.run("simulate", "study", "--participants", ORIGINALS, "--trials", 250, "--seed", 1)
    with lab.database.write() as connection:
        own = p.study_id == connection.scalar(select(studies.c.id).filter_by(name="study"))
        for person in connection.scalars(select(p.id).where(own)).all():
            played = select(moves.c.trial).filter_by(participant_id=person).order_by(moves.c.trial)
            last = connection.scalar(played.offset(MOVES_EACH - 1))
            for table in (moves, trials, events):
                rest = (table.c.participant_id == person) & (table.c.trial > last)
                connection.execute(table.delete().where(rest))
            n_moves = connection.scalar(select(func.count()).select_from(played.subquery()))
            totals = {"n_trials": last, "n_moves": n_moves, "is_bot": False, "source": "link"}
            connection.execute(update(participants).where(p.id == person).values(totals))


def grow(lab: Lab, size: int) -> int:
    """Returns how many moves the study then has."""
    with lab.database.write() as connection:
        own = p.study_id == connection.scalar(select(studies.c.id).filter_by(name="study"))
        ids = connection.scalars(select(p.id).where(own).order_by(p.id)).all()
    for number in range(len(ids), size):
        with lab.database.write() as connection:
            original = ids[number % ORIGINALS]
            renamed = {name: p[name] + cast(number, String) for name in ("pseudonym", "key")}
            columns = {c.name: renamed.get(c.name, c) for c in p if c.name != "id"}
            query = select(*columns.values()).where(p.id == original)
            copy = connection.scalar(
                insert(participants).from_select([*columns], query).returning(p.id)
            )
            for table in (sessions, trials, moves, events):
                rows = select(literal(copy), *list(table.c)[1:])
                rows = rows.where(table.c.participant_id == original)
                connection.execute(insert(table).from_select(table.c.keys(), rows))
    if not lab.database.is_sqlite:
        with lab.database.engine.execution_options(isolation_level="AUTOCOMMIT").connect() as one:
            # What PostgreSQL would have done by itself, had the study grown over weeks.
            one.exec_driver_sql("VACUUM ANALYZE")
            one.exec_driver_sql("CHECKPOINT")
    with lab.database.read() as connection:
        return connection.scalar(select(func.sum(p.n_moves)).where(own))
