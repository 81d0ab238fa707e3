"""The search at one node: a scan for each feature, and how they rank."""

from functools import cached_property, partial

import numpy as np

from boostscope.story.scan import Scan
from boostscope.story.tree_view import TreeView

# On a larger table, a feature is scanned only when it is shown.
MOST_CELLS_SCANNED = 20_000


class NodeSearch:
    def __init__(self, view: TreeView, node: int) -> None:
        self.view = view
        self.node = node
        self.path = view.paths[node]
        self.splits = bool(view.tree.left[node] >= 0)
        self.scans: dict[int, Scan] = {}

    def scan(self, feature: int) -> Scan:
        if feature not in self.scans:
            self.scans[feature] = Scan(self.view, self.node, feature)
        return self.scans[feature]

    @cached_property
    def top_gains(self) -> dict[int, float]:
        """The engine's best gain for each feature that offers at least one candidate here."""
        view = self.view
        offered = np.asarray(view.replay.features(self.node)).tolist()
        if view.rows.X.size <= MOST_CELLS_SCANNED:
            scans = map(self.scan, offered)
        elif view.params.tree_method != "hist":
            # Each is as large as its column, so they are not kept.
            scans = map(partial(Scan, view, self.node), offered)
        else:
            found = view.replay.standings(self.node)
            gains, parting = found.gain.tolist(), found.parts_rows.tolist()
            if self.is_engines_split:
                parting[self.leader.feature] = True
            return {feature: gains[feature] for feature in offered if parting[feature]}
        return {scan.feature: scan.top_gain for scan in scans if len(scan.real)}

    @cached_property
    def features(self) -> list[int]:
        return list(self.top_gains)

    @cached_property
    def can_split(self) -> bool:
        """Whether it has any `features`. On a small table, the first one usually settles that."""
        if self.view.rows.X.size > MOST_CELLS_SCANNED:
            return bool(self.features)
        return any(len(self.scan(int(at)).real) for at in self.view.replay.features(self.node))

    def best_gains(self, features: list[int]) -> list[float]:
        """In the run's notation; NaN for a feature that has no candidate that is allowed."""
        gains = np.array([self.top_gains.get(feature, -np.inf) for feature in features])
        gains[gains == -np.inf] = np.nan
        return list(self.view.shown_gains(self.node, gains).tolist())

    @cached_property
    def ranking(self) -> list[int]:
        """The features, best first. As in the engine, a tie goes to the earlier one."""
        return sorted(self.features, key=lambda feature: -self.top_gains[feature])

    @property
    def is_engines_split(self) -> bool:
        return self.splits and not self.view.is_split_by_hand(self.node)

    @property
    def leader(self) -> Scan:
        """The scan of the feature that the engine splits on, or that came closest."""
        feature = self.view.tree.feature[self.node] if self.is_engines_split else self.ranking[0]
        return self.scan(int(feature))
