"""A petdoorctl command that asks questions, answered one prompt at a time."""

from .guest import Guest
from .waiting import wait_for


class Questions:
    def __init__(self, guest: Guest, command: str) -> None:
        self._guest = guest
        self._answered = 0
        guest.run("rm -f /run/answers; mkfifo /run/answers")
        self.job = guest.spawn(f"petdoorctl {command} <>/run/answers")

    def wait_for(self, prompt: str) -> int:
        __tracebackhide__ = True
        shown = wait_for(self.job.output, repr(prompt), lambda seen: prompt in seen[self._answered :])
        return shown.index(prompt, self._answered) + len(prompt)

    def pass_by(self, text: str) -> None:
        """Waits for something that needs no answer."""
        self._answered = self.wait_for(text)

    def answer(self, prompt: str, text: str = "") -> None:
        self.pass_by(prompt)
        self._guest.write("/run/answers", text + "\n")
