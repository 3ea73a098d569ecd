"""The manual: the guide's commands work on a simulated door, and what it points to exists."""

import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from support.companion import Companion
from support.door import PROJECT, Door, Programs
from support.network import LOOPBACK, free_port
from support.phone import Phone
from support.receivers import Ntfy

DOCS = PROJECT / "docs"
GUIDE = sorted((DOCS / "guide").glob("*.md"))
PAGES = [PROJECT / "README.md", PROJECT / "CHANGELOG.md", PROJECT / "Tests/README.md", *sorted(DOCS.rglob("*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)

HOUSEHOLD = """
[flap]
out_gpio = 23
in_gpio = 24
[rfid]
device = /dev/serial0
[pet Mia]
tag = 0F00A1B2C3
[pet Tom]
"""
# With Bluetooth on, doctor would look at the adapter of the machine that runs the tests.
NO_BLUETOOTH = "[bluetooth]\nenabled = no\n"
# These ask questions until their input ends. test_setup.py and test_calibrate.py answer them.
FIRST_QUESTIONS = {"setup": "What kind of latch", "calibrate": "Turn the servo until"}
# These would change the machine that runs the tests.
SYSTEM_PROGRAMS = {"adduser", "apt", "install", "reboot", "scp", "ssh", "sudoedit", "systemctl"}


def read(page: Path) -> str:
    return page.read_text(encoding="utf-8")


def commands_in(text: str, verbs: list[str]) -> list[list[str]]:
    """Each line of a shell block, and each piece of inline code that is a command, in order and without sudo."""
    found = []
    for match in re.finditer(rf"{FENCED.pattern}|`([^`]+)`", text, FENCED.flags):
        language, block, inline = match.groups()
        if language == "sh":
            found += block.splitlines()
        elif inline and inline.split()[0] in ("sudo", "petdoorctl", "petdoord"):
            found.append(inline)
        elif inline and inline.split()[0] in verbs:
            found.append(f"petdoorctl {inline}")
    return [shlex.split(line.removeprefix("sudo "), comments=True) for line in found]


class Owner:
    """Types the guide's commands at a door that has everything which they need."""

    def __init__(self, programs: Programs, door: Door, phone: Phone) -> None:
        self.programs, self.door, self.phone = programs, door, phone

    def follow(self, text: str) -> int:
        """Returns how many commands the page has."""
        commands = commands_in(text, json.loads(self.door.ctl("me"))["verbs"])
        for program, *words in commands:
            if program == "petdoorctl":
                self._give(words)
            elif program == "petdoord":
                result = self.programs.run(program, "--config", self.door.config, *words)
                assert result.returncode == 0, result.stderr
            elif program.startswith("Scripts/"):
                assert (PROJECT / program).exists(), f"there is no {program}"
            else:
                self._check_names(program, words)
        return len(commands)

    def _give(self, words: list[str]) -> None:
        if words[0] == "pair":
            self.door.reload(read(self.door.config).replace(NO_BLUETOOTH, ""))
            self.door.wait_for(service=lambda service: service["advertising"])
            self.phone.pair(self.door, *words[1:])
        elif words[0] == "watch":
            assert "locked" in self.door.spawn(*words).stdout.readline()
        else:
            result = self.door.run(*words, cwd=self.door.directory)
            question = FIRST_QUESTIONS.get(words[0])
            worked = question in result.stdout if question else result.returncode == 0
            assert worked, f"petdoorctl {shlex.join(words)}: {result.stdout}{result.stderr}"

    def _check_names(self, program: str, words: list[str]) -> None:
        assert program in SYSTEM_PROGRAMS, f"this test does not know {program}"
        if program == "systemctl":
            assert (PROJECT / f"systemd/{words[-1]}.service").exists(), f"there is no unit {words[-1]}"
        for package in (Path(word).name for word in words if word.endswith(".deb")):
            assert package.startswith(f"petdoord_{self.door.status()['service']['version']}~")


@pytest.fixture
def owner(bluez, programs, start_door, tmp_path):
    ntfy = Ntfy(tmp_path)
    ntfy.start()
    try:
        programs.be_root()
        services = f"[web]\nlisten = {LOOPBACK}:{free_port()}\n[notify]\nurl = {ntfy.url}\n"
        door = start_door(HOUSEHOLD + NO_BLUETOOTH + services)
        Companion(programs, door, "petdoor-web").wait_for_log("Serving")
        Companion(programs, door, "petdoor-notify", "--state-dir", tmp_path)
        door.sim("tag 0F00A1B2C4")
        door.wait_for(unknown_tags=bool, alerts=lambda alerts: alerts["via"])
        yield Owner(programs, door, Phone(bluez))
    finally:
        ntfy.stop()


@pytest.mark.parametrize("page", [page for page in GUIDE if page.name != "safety.md"], ids=lambda page: page.stem)
def test_the_guides_commands_work(owner, page):
    assert owner.follow(read(page)) > 0


def test_a_wrong_command_would_be_noticed(owner):
    for mistake in "```sh\npetdoorctl unlock 10\n```", "Say `pet Nobody home`.", "`sudo systemctl reload petdoor`":
        with pytest.raises(AssertionError):
            owner.follow(mistake)
    assert owner.follow(read(DOCS / "guide/safety.md")) == 0, "that page now has commands, so test it with the others"


def test_every_example_of_a_config_is_good(programs, tmp_path):
    examples = [block for page in PAGES for language, block in FENCED.findall(read(page)) if language == "ini"]
    assert examples
    for example in examples:
        (tmp_path / "petdoor.conf").write_text(example, encoding="utf-8")
        result = programs.run("petdoord", "--check-config", "--config", tmp_path / "petdoor.conf")
        assert result.returncode == 0, example + result.stderr


def test_the_guide_is_short():
    assert 1000 < sum(len(read(page).split()) for page in GUIDE) <= 7000


def test_the_buttons_that_the_guide_names_are_on_the_page():
    scripts = "".join(read(script) for script in (DOCS / "phone").glob("*.js"))
    text = read(DOCS / "guide/everyday.md") + read(DOCS / "guide/pets.md")
    labels = [" ".join(bold.split()) for bold in re.findall(r"\*\*(.+?)\*\*", text, re.DOTALL)]
    # Whole sentences in bold are warnings.
    buttons = [label for label in labels if not label.endswith(".")]
    assert buttons and [label for label in buttons if f'"{label}"' not in scripts] == []


def test_the_reference_names_every_field_of_a_status(start_door):
    def fields(value: object) -> set[str]:
        if isinstance(value, dict):
            return set(value).union(*map(fields, value.values()))
        return set().union(*map(fields, value)) if isinstance(value, list) else set()

    door = start_door(HOUSEHOLD + "[latch]\nblocks = exit\n[entry_latch]\ndriver = servo\n")
    door.ctl("pet", "Mia", "indoor")
    door.sim("tag 0F00A1B2C4")
    described = set(re.findall(r"`(\w+)`", read(DOCS / "reference/api.md")))
    assert fields(door.wait_for(unknown_tags=bool)) - described == set()


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)", FENCED.sub("", read(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_resolves_and_every_page_is_listed():
    broken, listed = [], set()
    for page in PAGES:
        for link in re.findall(r'(?:\]\(|src=")([^)"]+)', FENCED.sub("", read(page))):
            if "://" in link:
                continue
            path, _, anchor = link.partition("#")
            target = (page.parent / path).resolve() if path else page
            # The package installs docs alone, so a link that leaves it would be broken on a Pi.
            leaves_docs = page.is_relative_to(DOCS) and not target.is_relative_to(DOCS)
            if leaves_docs or not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.relative_to(PROJECT)}: {link}")
            if page == DOCS / "README.md":
                listed.add(target)
    assert broken == []
    assert set(DOCS.rglob("*.md")) - listed == {DOCS / "README.md"}


def test_every_page_that_the_programs_and_comments_name_exists():
    pattern = r"(docs|/usr/share/doc/petdoord)/[A-Za-z/-]+\.md"
    found = subprocess.run(["git", "grep", "-ohE", pattern], cwd=PROJECT, capture_output=True, text=True, check=True)
    installed = "/usr/share/doc/petdoord"
    paths = {path.replace(f"{installed}/CHANGE", "CHANGE").replace(installed, "docs") for path in found.stdout.split()}
    assert {path for path in paths if not (PROJECT / path).exists()} == set()
