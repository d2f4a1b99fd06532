"""Ship capacity: tons in the hold and berths in the cabins."""

from dataclasses import dataclass

from rules.errors import ActionRejectedError

DEFAULT_HOLD_TONS = 100
DEFAULT_CABIN_COUNT = 12
BERTHS_PER_CABIN = 2


@dataclass(frozen=True)
class Space:
    # Capacity in tons.
    hold_tons: int
    cabins: int
    crew_count: int
    # Whether crew members share cabins.
    doubled_up: bool
    # The current load.
    loaded_tons: int = 0
    passengers: int = 0

    @property
    def crew_cabins(self) -> int:
        return -(-self.crew_count // BERTHS_PER_CABIN) if self.doubled_up else self.crew_count

    @property
    def berths(self) -> int:
        return max(0, self.cabins - self.crew_cabins) * BERTHS_PER_CABIN

    @property
    def free_tons(self) -> int:
        return self.hold_tons - self.loaded_tons

    @property
    def free_berths(self) -> int:
        return max(0, self.berths - self.passengers)

    def require_room(self, tons: int, berths: int) -> None:
        if tons > self.free_tons:
            raise ActionRejectedError(
                f"That needs {tons} tons, but the hold has {self.free_tons} free.", code="hold_full"
            )
        if berths > self.free_berths:
            free_text = "1 berth is" if self.free_berths == 1 else f"{self.free_berths} berths are"
            hint = "" if self.doubled_up else " The crew could double up."
            raise ActionRejectedError(
                f"That needs {berths} berths, and {free_text} free.{hint}", code="berths_full"
            )

    def require_passengers_housed(self) -> None:
        """Reject more passengers than berths. Not an invariant, because a hire may cause it."""
        if self.passengers > self.berths:
            raise ActionRejectedError(
                f"That leaves {self.berths} berths for {self.passengers} passengers.",
                code="berths_full",
            )
