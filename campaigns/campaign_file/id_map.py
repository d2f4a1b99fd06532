from array import array

ABSENT = -1


class IdMap:
    """Maps row ids to integers. Backed by an array, because a dict would use too much memory."""

    def __init__(self, row_count: int) -> None:
        self._dense = array("q", [ABSENT]) * (row_count + 1)
        # Exported ids are consecutive from 1, but an edited file may contain any id.
        self._sparse: dict[int, int] = {}

    def __getitem__(self, pk: int) -> int:
        return self._dense[pk] if 0 <= pk < len(self._dense) else self._sparse.get(pk, ABSENT)

    def __setitem__(self, pk: int, value: int) -> None:
        (self._dense if 0 <= pk < len(self._dense) else self._sparse)[pk] = value

    def __contains__(self, pk: int) -> bool:
        return self[pk] != ABSENT
