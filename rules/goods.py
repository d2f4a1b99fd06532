"""Suggested titles and NPC names for rolled jobs. All are original to this project."""

from collections.abc import Collection

from rules.dice import FaceGenerator

GOODS = {
    "steerage": (
        "Homesteaders with their seed stock",
        "Miners between strikes",
        "Harvest hands following the season",
        "Pilgrims with one shared trunk",
        "A family reunion, travelling cheap",
        "Laid-off dock workers",
    ),
    "second_class": (
        "A touring string band",
        "Surveyors and their instruments",
        "A wedding party",
        "Schoolteachers on a posting",
        "Seed merchants off to a fair",
        "Veterans going to a reunion",
    ),
    "salvage": (
        "A dead freighter's flight recorder",
        "A locket from a wrecked liner",
        "Survey data in a crashed probe",
        "A mining barge's drill heads",
        "Deeds sealed in a purser's safe",
        "A hospital ship's scanner",
    ),
    "freight": (
        "Fence wire and posts",
        "Water pumps",
        "Seed potatoes",
        "Prefabricated schoolrooms",
        "Tractor parts",
        "Bolts of work cloth",
        "Restless goats",
        "Copper ingots",
    ),
    "tons": (
        "Surplus boots",
        "Brick tea",
        "Solar shingles",
        "Second-hand saddles",
        "Cast-iron stoves",
        "Festival lanterns",
    ),
    "doses": (
        "Fever tablets",
        "Cattle vaccine",
        "Protein bars",
        "Candied ginger",
        "Water purifiers",
        "Vitamin syrup",
    ),
}
NICKNAMES = (
    *("Widow", "Two-Coats", "Auntie", "Deacon", "Lucky", "Quiet", "Madam", "Half-Price"),
    *("Colonel", "Uncle", "Doctor", "Honest", "Little", "Sister", "Old", "Smiling"),
)
SURNAMES = (
    *("Tarn", "Mallory", "Shen", "Rusk", "Okonkwo", "Pruitt", "Juniper", "Huang", "Biscuit"),
    *("Dunmore", "Vasquez", "Pell", "Ostrander", "Bao", "Ketch", "Amadi", "Thrupp", "Zhou"),
)
NPC_NAMES = tuple(f"{nickname} {surname}" for nickname in NICKNAMES for surname in SURNAMES)
# One deal in this many reuses an existing contact at that world, if there is one.
REPEAT_CONTACT_ODDS = 2


def suggest_title(
    kind: str, generate_face: FaceGenerator, used_titles: Collection[str] = ()
) -> str:
    """Return a random title for `kind`, avoiding `used_titles` unless all are used."""
    titles = [title for title in GOODS[kind] if title not in used_titles] or GOODS[kind]
    return titles[generate_face(len(titles)) - 1]
