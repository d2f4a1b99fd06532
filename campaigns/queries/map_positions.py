"""Map coordinates of the worlds and the ship, in % of the map's width and height."""

from math import cos, radians, sin, sqrt
from typing import NamedTuple

from campaigns.models import Crew, World

# Each region's outer radius, as a fraction of the map's radius.
REGION_RADII = {"core": 0.43, "border": 0.77, "rim": 1.0}
# The inner and outer radius of each region's worlds, with a margin from its boundaries.
REGION_BANDS = {"core": (0.08, 0.39), "border": (0.48, 0.72), "rim": (0.82, 0.93)}
# Irrational increments, so that default positions never repeat and are evenly distributed.
GOLDEN_ANGLE, RADIAL_STEP = 180 * (3 - sqrt(5)), sqrt(2) - 1


class Point(NamedTuple):
    x: float
    y: float


class WorldPosition(NamedTuple):
    bearing: int
    depth: int
    region: str

    @property
    def point(self) -> Point:
        inner, outer = REGION_BANDS[self.region]
        radius = 50 * (inner + (outer - inner) * self.depth / 100)
        angle = radians(self.bearing)
        return Point(round(50 + radius * sin(angle), 1), round(50 - radius * cos(angle), 1))


def get_world_positions(campaign_id: int) -> dict[int, WorldPosition]:
    """Return positions by world id. Defaults depend on creation order, including void worlds."""
    rows = World._base_manager.filter(campaign=campaign_id).order_by("pk")
    positions = {}
    for index, row in enumerate(rows.values_list("pk", "region", "bearing", "depth")):
        pk, region, bearing, depth = row
        fraction = (0.5 + index * RADIAL_STEP) % 1
        default_depth = sqrt(fraction) if region == "core" else fraction
        positions[pk] = WorldPosition(
            int(index * GOLDEN_ANGLE % 360) if bearing is None else bearing,
            round(100 * default_depth) if depth is None else depth,
            region,
        )
    return positions


def get_leg_start(crew: Crew, positions: dict[int, WorldPosition]) -> tuple[Point, int]:
    """Return the point and the day at which the current course was set."""
    x, y, day = crew.turned_at or (*positions[crew.world_id].point, crew.departed_day)
    return Point(x, y), day


def get_ship_position(crew: Crew, positions: dict[int, WorldPosition]) -> Point:
    if not crew.bound_for_id:
        return positions[crew.world_id].point
    (start, start_day), end = get_leg_start(crew, positions), positions[crew.bound_for_id].point
    days_flown = max(0, crew.day - start_day)
    # Stay 10% from both endpoints, so that a ship in flight never appears landed.
    progress = 0.1 + 0.8 * (days_flown / (days_flown + crew.days_to_go) if crew.days_to_go else 1)
    return Point(
        *(
            round(origin + (target - origin) * progress, 1)
            for origin, target in zip(start, end, strict=True)
        )
    )
