"""The sheets that are timed, made from a seed."""

import datetime as dt
import random
from statistics import NormalDist


def write_sheet(path, rows, lots, seed, near=(0.5, 0.95)):
    """Unequal trays, some notes, and lots at rates `near` one of those given."""
    chance = random.Random(seed)
    rates = [chance.choice(near) + chance.uniform(-0.02, 0.02) for _ in range(lots)]
    first = dt.date.today() - dt.timedelta(days=700)
    with path.open("w") as file:
        file.write("lot,date,germinated,sown,note\n")
        for row in range(rows):
            lot, sown = row * lots // rows, chance.choice((20, 25, 40, 50, 100))
            germinated = sum(chance.random() < rates[lot] for _ in range(sown))
            note = f"bench {chance.randrange(500)}" if chance.random() < 0.1 else ""
            day = first + dt.timedelta(days=row * lots % rows * 700 // rows)
            file.write(f"lot-{lot},{day},{germinated},{sown},{note}\n")
    return path


def write_texts(path, sheet):
    """That sheet, with a tray and a note of its own on each row."""
    with sheet.open() as rows, path.open("w") as file:
        file.write(next(rows).replace("note", "note,tray"))
        for number, line in enumerate(rows):
            file.write(
                f"{line.rpartition(',')[0]},counted at bench number {number},tray-{number}\n"
            )
    return path


def write_retests(path, lots, seed):
    """Each lot is tested five times, some years apart, as it ages at a pace of its own."""
    chance = random.Random(seed)
    with path.open("w") as file:
        file.write("lot,date,germinated,sown,note\n")
        for lot in range(lots):
            start, pace = chance.gauss(1.7, 0.4), chance.lognormvariate(-3, 1)
            apart, newest = chance.uniform(1, 6), chance.uniform(0, 8)
            for test in range(5):
                rate, sown = NormalDist().cdf(start - pace * test * apart), chance.choice((50, 100))
                day = dt.date.today() - dt.timedelta(365 * (newest + (4 - test) * apart))
                germinated = sum(chance.random() < rate for _ in range(sown))
                file.write(f"lot-{lot},{day},{germinated},{sown},\n")
    return path


def write_looks(path, trays, seed):
    """Four trays to a lot, each with the seeds that came up on each of 14 days."""
    chance = random.Random(seed)
    with path.open("w") as file:
        file.write("lot,tray,sown," + ",".join(f"D{day}" for day in range(1, 15)) + "\n")
        for tray in range(trays):
            days = [round(chance.lognormvariate(1.9, 0.4)) for _ in range(45)]
            new = ",".join(str(days.count(day)) for day in range(1, 15))
            file.write(f"lot-{tray // 4},{tray % 4},50,{new}\n")
    return path
