"""Where in a run the learner is. Everything is named, so a link survives new steps."""

from dataclasses import dataclass

# As a step's name: the last step of the stage, or of the whole tree if no stage is named.
LAST = "last"
# As a page of a long table: all of its lines at once, for saving it. A link spells it "all".
ALL_PAGES = -1


@dataclass(frozen=True)
class Position:
    round: int = 1
    class_number: int = 1
    stage: str = ""
    # The way from the root, such as "LR".
    node: str = ""
    step: str = ""

    @property
    def query(self) -> str:
        parts = {
            "round": self.round,
            "class": self.class_number if self.class_number > 1 else "",
            "stage": self.stage,
            "node": self.node,
            "step": self.step,
        }
        return "&".join(f"{name}={value}" for name, value in parts.items() if value)


@dataclass(frozen=True)
class Focus:
    """What the learner clicked within a step: another row, feature, candidate, page or view."""

    row: int | None = None
    feature: int | None = None
    candidate: int | None = None
    page: int = 0
    view: str = ""

    @property
    def query(self) -> str:
        chosen = {name: value for name, value in vars(self).items() if value not in (None, "")}
        chosen |= {"page": "all"} if self.page == ALL_PAGES else {}
        return "&".join(f"{name}={value}" for name, value in chosen.items())
