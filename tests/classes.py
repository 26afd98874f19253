"""One class's work, laid out as each course site delivers it."""

import csv
import io
import json
import zipfile

from support import bot_source


def betting(amount, top=""):
    return bot_source(bet=f"return {amount}", top=top)


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]})


def sheet(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode("utf-8-sig")


# By given name, family name and id.
WORK = {
    ("Alpha", "One", "0071"): {"bot.py": betting(10), "report.pdf": "%PDF"},
    ("ทดสอบ", "สอง", "0072"): {"mine.py": betting("extra.BET", "import extra"), "extra.py": "BET = 20"},
    ("Gamma é", "Three", "0073"): {"work.zip": zipped({"w/src/bot.py": betting(30), "w/env/pyvenv.cfg": ""})},
    ("Delta", "Four", "0074"): {"secret_a.py": betting(40), "secret_b.py": betting(50)},
    ("Epsilon", "Five", "0075"): {},
}
STATUSES = ["accepted"] * 3 + ["refused", "missing"]


def _laid_out(path):
    return {
        path(number, *who, name): content
        for number, (who, files) in enumerate(WORK.items())
        for name, content in files.items()
    }


def moodle(first=500, joint="/"):
    return _laid_out(
        lambda n, given, family, _, name: f"{given} {family}_{first + n}_assignsubmission_file{joint}{name}"
    )


def canvas():
    """The second was late, and had used its files' names before."""

    def path(number, given, family, _, name):
        late, name = ("_LATE", name.replace(".", "-1.")) if number == 1 else ("", name)
        return f"{(family + given).lower().replace(' ', '')}{late}_{900 + number}_{len(name)}_{name}"

    return _laid_out(path)


def gradescope():
    owners = (
        f"submission_{n}:\n  :submitters:\n  - :name: {given} {family}\n    :sid: {number}\n"
        for n, (given, family, number) in enumerate(WORK)
    )
    files = _laid_out(lambda n, *who_and_name: f"export/submission_{n}/{who_and_name[-1]}")
    return files | {"export/submission_metadata.yml": "".join(owners)}


def teams():
    files = _laid_out(
        lambda _, given, family, __, name: f"Submitted files/{given} {family}/Task/Version 10/{name}"
    )
    return files | {"Submitted files/Gamma é Three/Task/Version 9/bot.py": betting(90)}


def github():
    return _laid_out(lambda _, __, ___, number, name: f"hw-1-submissions/hw-1-User{number}/{name}")


def plain():
    return _laid_out(lambda _, __, family, number, name: f"class/{number} {family.upper()}/{name}")


def blackboard():
    files = _laid_out(lambda _, __, ___, id, name: f"My_Task_user{id}_attempt_2027-01-04-17-30-00_{name}")
    return files | {"My_Task_user0073_attempt_2027-01-04-09-00-00_bot.py": betting(90)}


def brightspace():
    files = _laid_out(
        lambda n, given, family, _, name: f"{n}1-9 - {given} {family} - Mar 1, 2027 105 PM/{name}"
    )
    return files | {"21-9 - Gamma é Three - Mar 1, 2027 1130 AM - bot.py": betting(90), "index.html": ""}


LAYOUTS = {
    "blackboard": blackboard(),
    "brightspace": brightspace(),
    "moodle": moodle(),
    "moodle flat": moodle(joint="_"),
    "canvas": canvas(),
    "gradescope": gradescope(),
    "teams": teams(),
    "github": github(),
    "plain": plain(),
}
WORKSHEET = [
    ["Identifier", "Full name", "ID number", "Status", "Grade", "Maximum Grade", "Last modified (grade)"],
    *(
        [
            f"Participant {500 + n}",
            f"{given} {family}",
            number,
            "Submitted - 2 hours late" * (n == 2),
            "",
            "40.00",
            "-",
        ]
        for n, (given, family, number) in enumerate(WORK)
    ),
]
GRADEBOOK = [
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Pok Deng (7)"],
    ["    Points Possible", "", "", "", "", "20.00"],
    *(
        [f"{family}, {given}", 900 + n, number, f"user{number}", "A", ""]
        for n, (given, family, number) in enumerate(WORK)
    ),
    ["Student, Test", 1, "", "x", "A", ""],
]
