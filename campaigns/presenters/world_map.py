"""World map layout: markers, routes and label placement."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from math import dist

from campaigns.journal.state import CrewState
from campaigns.models import Job, Voyage, World
from campaigns.queries import map_positions, port
from campaigns.queries.map_positions import Point
from rules.formatting import format_platinum

TRAIL_LENGTH = 6
# The minimum (width, height, font size) of each CSS layout, in pixels.
LAYOUT_SIZES = {"small": (316, 505, 11), "large": (620, 560, 13)}
LETTER_WIDTH, LABEL_GAP, DOT_RADIUS, MAX_LABEL_LENGTH = 0.56, 7, 5, 18
# Above this count, only the current world, the destination and job stops get labels.
MAX_LABELLED_WORLDS = 120

Box = tuple[float, float, float, float]


@dataclass
class WorldMarker:
    world: World
    point: Point
    due_label: str
    days: int
    # Maps a layout name to the side of the label. A layout with no room for it is absent.
    label_sides: dict[str, str] = field(default_factory=dict)

    @property
    def has_nothing_due(self) -> bool:
        return not self.due_label

    @property
    def name(self) -> str:
        name = self.world.name
        return name if len(name) <= MAX_LABEL_LENGTH else f"{name[: MAX_LABEL_LENGTH - 1]}…"


def _boxes_overlap(first: Box, second: Box) -> bool:
    return (
        first[0] < second[2]
        and second[0] < first[2]
        and first[1] < second[3]
        and second[1] < first[3]
    )


def _get_label_boxes(marker: WorldMarker, x: float, y: float, font_size: int) -> dict[str, Box]:
    width = max(len(marker.name), len(marker.due_label)) * font_size * LETTER_WIDTH
    height = font_size * (2.1 if marker.due_label else 1)
    return {
        "below": (x - width / 2, y + LABEL_GAP, x + width / 2, y + LABEL_GAP + height),
        "above": (x - width / 2, y - LABEL_GAP - height, x + width / 2, y - LABEL_GAP),
        "right": (
            x + LABEL_GAP,
            y - font_size / 2,
            x + LABEL_GAP + width,
            y - font_size / 2 + height,
        ),
        "left": (
            x - LABEL_GAP - width,
            y - font_size / 2,
            x - LABEL_GAP,
            y - font_size / 2 + height,
        ),
    }


def _position_labels(
    markers: Sequence[WorldMarker], required_worlds: Collection[World | None], layout: str
) -> None:
    """Put each label on its first unobstructed side. Labels of `required_worlds` may overlap."""
    width, height, font_size = LAYOUT_SIZES[layout]
    positions = [
        (marker, marker.point.x * width / 100, marker.point.y * height / 100) for marker in markers
    ]
    if len(positions) > MAX_LABELLED_WORLDS:
        positions = [position for position in positions if position[0].world in required_worlds]
    occupied_boxes: list[Box] = [
        (x - DOT_RADIUS, y - DOT_RADIUS, x + DOT_RADIUS, y + DOT_RADIUS) for _, x, y in positions
    ]
    for radius in map_positions.REGION_RADII.values():
        top = height * (1 - radius) / 2
        occupied_boxes.append(
            (
                width / 2 - 2.4 * font_size,
                top - font_size / 2,
                width / 2 + 2.4 * font_size,
                top + font_size / 2,
            )
        )
    # Place required labels first, then the others from the centre outward.
    positions.sort(
        key=lambda position: (
            position[0].world not in required_worlds,
            dist(position[0].point, (50, 50)),
        )
    )
    for marker, x, y in positions:
        candidates = _get_label_boxes(marker, x, y, font_size).items()
        in_bounds = [
            (side, box)
            for side, box in candidates
            if min(box) >= 0 and box[2] <= width and box[3] <= height
        ]
        unobstructed = [
            candidate
            for candidate in in_bounds
            if not any(_boxes_overlap(candidate[1], other) for other in occupied_boxes)
        ]
        for side, box in (unobstructed or in_bounds * (marker.world in required_worlds))[:1]:
            marker.label_sides[layout] = side
            occupied_boxes.append(box)


def _format_due_label(jobs: Sequence[Job]) -> str:
    pay = sum(job.receipt.net for job in jobs if job.kind != "salvage" or job.recovered)
    has_wreck = any(job.kind == "salvage" and not job.recovered for job in jobs)
    return " + ".join([format_platinum(pay)] * bool(pay) + ["wreck"] * has_wreck)


class WorldMap:
    """The map of one crew. It contains no GM-only data, so all viewers share it."""

    def __init__(self, state: CrewState) -> None:
        crew, stops = state.crew, port.group_jobs_by_stop(state)
        self.positions = positions = map_positions.get_world_positions(crew.campaign_id)
        required_worlds = {crew.world, crew.bound_for, *stops}
        self.markers = [
            WorldMarker(
                world,
                positions[world.pk].point,
                _format_due_label(stops.get(world, [])),
                port.get_days_to(state, world),
            )
            for world in state.worlds
            if world in required_worlds or not world.retired
        ]
        self.is_crowded = len(self.markers) > MAX_LABELLED_WORLDS
        for layout in LAYOUT_SIZES:
            _position_labels(self.markers, required_worlds, layout)
        recent_voyages = Voyage.objects.filter(crew=crew).order_by("-pk")[:TRAIL_LENGTH]
        self.trail = [
            (positions[voyage.origin_id].point, positions[voyage.destination_id].point)
            for voyage in recent_voyages
        ]
        self.ship = map_positions.get_ship_position(crew, positions)
        # The origin, the start of the current leg, and the destination.
        self.course: tuple[Point, ...] = ()
        if crew.bound_for_id:
            origin, destination = positions[crew.world_id].point, positions[crew.bound_for_id].point
            self.course = (origin, map_positions.get_leg_start(crew, positions)[0], destination)
