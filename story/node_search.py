"""The search at one node: a scan for each feature, and how they rank."""

from functools import cached_property

import numpy as np

from boostscope.story.scan import Scan
from boostscope.story.tree_view import TreeView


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
    def features(self) -> list[int]:
        """The features that offer at least one candidate here."""
        offered = np.asarray(self.view.replay.features(self.node)).tolist()
        return [feature for feature in offered if len(self.scan(feature).real)]

    def best_gain(self, feature: int) -> float:
        """In the run's notation; NaN if the feature has no candidate that is allowed."""
        if feature not in self.features:
            return np.nan
        scan = self.scan(feature)
        return np.nan if scan.best is None else float(scan.gains[scan.best])

    @cached_property
    def ranking(self) -> list[int]:
        """The features, best first. As in the engine, a tie goes to the earlier one."""
        return sorted(self.features, key=lambda feature: -self.scan(feature).top_gain)

    @property
    def leader(self) -> Scan:
        """The scan of the feature that the engine splits on, or that came closest."""
        is_engines = self.splits and not self.view.is_split_by_hand(self.node)
        return self.scan(int(self.view.tree.feature[self.node]) if is_engines else self.ranking[0])
