"""Weighing the candidates against each other, for one sample and one choice of columns."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clustering.arrays import Integers
from clustering.evaluation.finding import bends, curved, few_rows, straight
from clustering.evaluation.finding.grouping import SURE, Grade, Grouping, members, refines
from clustering.evaluation.finding.sample import Sample
from clustering.evaluation.finding.segments import MOST_SEGMENTS, Segments

MOST_PIECES = 120
FEW_PIECES = (8, 4)
# The best of several tries is lucky, so a whole grouping needs this much more than its borders do.
LUCK = 2.0
# The share of the usual links that may cross a straight border. Few confirm it, and all refute it.
CONFIRMED, DOUBTFUL, REFUTED = 0.35, 0.8, 0.9
# Among many borders, this share may fail by chance.
SLIPS = 0.1
# k-means stands in for a grouping if it keeps this share of its support.
NEARLY = 0.6
# In a full cloud nearly all the links of a smaller group must leave it, so they prove nothing.
FEWEST_LINKED = 2 * curved.N_NEIGHBOURS


class Answer(NamedTuple):
    """With the grade `"none"`, the grouping is only a useful way to cut one cloud."""

    grouping: Grouping
    grade: Grade

    @property
    def n_groups(self) -> int:
        return 1 if self.grade == "none" else self.grouping.n_clusters


@dataclass(frozen=True, eq=False)
class Search:
    sample: Sample
    seed: int

    @cached_property
    def segments(self) -> Segments:
        return Segments(self.sample, self.seed)

    @cached_property
    def graph(self) -> curved.Graph | None:
        n, d = self.sample.smooth.shape
        return curved.Graph.of(self.sample.smooth) if d > 1 and n > curved.FEWEST_ROWS else None

    @cached_property
    def answer(self) -> Answer:
        """The finest grouping that some kind of evidence supports, or else segments."""
        found = self._by_valleys()
        n_found = found.n_clusters if found else 1

        far = few_rows.far_apart(self.segments, at_least=n_found - 1)
        if far is not None and found and far.max() + 1 < n_found:
            if _is_chance_split(self.sample, found, far):
                return Answer(straight.as_it_stands(self.sample, far), "distinct")
            far = None
        if far is not None and (found is None or refines(far, found.labels)):
            if found is None or far.max() + 1 > n_found:
                found = straight.as_it_stands(self.sample, far)
            return Answer(found, "distinct")
        # Columns that were picked for looking promising would pass so mild a test by that alone.
        alike = None if self.sample.is_selective else few_rows.alike_and_apart(self.segments)
        is_finer = alike is not None and alike.max() + 1 > n_found
        if alike is not None and is_finer and (found is None or refines(alike, found.labels)):
            return Answer(straight.as_it_stands(self.sample, alike), "overlapping")
        if found:
            return Answer(found, "distinct" if found.has_gaps else "overlapping")

        for k in self.segments.silhouettes:
            labels = self.segments.by_count[k]
            if self.segments.is_round(labels) and straight.has_shoulders(self.sample, labels):
                return Answer(straight.as_it_stands(self.sample, labels), "overlapping")
        return Answer(straight.as_it_stands(self.sample, self.segments.most_useful), "none")

    def _by_valleys(self) -> Grouping | None:
        """Curved borders are the deeper ones. Straight ones may add to them, but not cross them."""
        frame, best = self._curved_grouping(), None
        # Among thin shapes, a straight valley needs more proof once curved ones are known.
        is_strict = frame is not None and self.graph is not None and self.graph.is_thin
        for each in self._straight_groupings():
            if frame and not self._improves_on(frame, each):
                continue
            if best and not _adds_to(best, each):
                continue
            if self._holds(each, is_strict):
                best = each
        return self._plainest(best) if best else frame

    def _curved_grouping(self) -> Grouping | None:
        if self.graph is None:
            return None
        found = curved.join_linked_pieces(self.graph)
        return found if found.n_clusters > 1 else None

    def _straight_groupings(self) -> list[Grouping]:
        """From many small pieces and from a few large ones. The best supported comes first."""
        n = len(self.sample)
        most = int(min(n / straight.FEWEST_ROWS, 4 * np.sqrt(n), MOST_PIECES))
        starts = [
            self.segments.cut(k, 1) for k in (most, most // 2, most // 4) if k > MOST_SEGMENTS
        ]
        starts += [labels for k, labels in self.segments.by_count.items() if k in FEW_PIECES]
        found = [straight.join_pieces(self.sample, pieces) for pieces in starts]
        # One wrong join leads to more. Pieces of nearly the right size need only a few joins.
        if (k := max((each.n_clusters for each in found), default=0)) > max(FEW_PIECES):
            found.append(straight.join_pieces(self.sample, self.segments.cut(k + 1 + k // 5)))
        sure = (each for each in found if each.support >= SURE * each.n_clusters + LUCK)
        return sorted(sure, key=lambda each: -each.weight)

    def _improves_on(self, frame: Grouping, grouping: Grouping) -> bool:
        if grouping.n_clusters < frame.n_clusters or not refines(grouping.labels, frame.labels):
            return False
        is_as_clean = grouping.has_gaps or not frame.has_gaps
        is_finer = grouping.n_clusters > frame.n_clusters
        return is_finer or (is_as_clean and self.segments.is_round(grouping.labels))

    def _holds(self, grouping: Grouping, is_strict: bool) -> bool:
        """Whether straight valleys are real. The less round the clusters, the more links decide."""
        if self.graph is None:
            return True
        rows, points = members(grouping.labels), self.sample.smooth
        if any(bends.is_hollow(points[each]) for each in rows):
            return False
        if self.segments.is_round(grouping.labels):
            most_links, slips = REFUTED if is_strict else np.inf, SLIPS
        else:
            most_links, slips = CONFIRMED if is_strict else DOUBTFUL, 0.0
        pairs = {(border.first, border.second) for border in grouping.borders}
        pairs |= self.graph.touching(grouping.labels)
        n_failed = 0
        for a, b in pairs:
            if not self.graph.is_thin and min(len(rows[a]), len(rows[b])) < FEWEST_LINKED:
                continue
            allowed = CONFIRMED if bends.is_bent(points, rows[a], rows[b]) else most_links
            if np.isfinite(allowed) and self.graph.valley(rows[a], rows[b])[1] > allowed:
                n_failed += 1
        return n_failed <= slips * len(pairs)

    def _plainest(self, grouping: Grouping) -> Grouping:
        """In many features a shallow valley has no sharp middle, so k-means may place it."""
        labels = self.segments.by_count.get(grouping.n_clusters)
        is_sharp = grouping.has_gaps or self.sample.points.shape[1] <= 2
        if is_sharp or labels is None or not refines(labels, grouping.labels):
            return grouping
        plain = straight.as_it_stands(self.sample, labels)
        return plain if plain.support >= NEARLY * grouping.support else grouping


def _adds_to(grouping: Grouping, finer: Grouping) -> bool:
    """A later try may split a better supported one, but only along valleys that are very sure."""
    is_sure = min(border.sureness for border in finer.borders) >= SURE + LUCK / 4
    is_finer = finer.n_clusters > grouping.n_clusters
    return is_sure and is_finer and refines(finer.labels, grouping.labels)


def _is_chance_split(sample: Sample, grouping: Grouping, far: Integers) -> bool:
    """Whether `grouping` halves one of the `far` clusters less surely than two clusters need."""
    homes = [np.bincount(far[rows]).argmax() for rows in members(grouping.labels)]
    inner = [each for each in grouping.borders if homes[each.first] == homes[each.second]]
    is_weak = len(inner) == 1 and not inner[0].curved and inner[0].sureness < SURE + LUCK / 2
    is_close = is_weak and few_rows.separation(sample, grouping.labels) < few_rows.APART
    return is_close and refines(grouping.labels, far)
