"""The default worlds, regions and travel times of a new campaign."""

REGIONS = {"core": "Core", "border": "Border", "rim": "Rim"}
ALLIANCE_REGION = "core"
HOME_PORT = "Persephone"
# Indexed by `get_region_distance`.
TRAVEL_WEEKS = (1, 2, 3)
DAYS_PER_WEEK = 7
DAYS_PER_MONTH = 28

WORLD_NAMES_BY_REGION = {
    "core": (
        "Ariel, Bellerophon, Bernadette, Liann Jiun, Londinium, Osiris, Persephone, Santo, Sihnon"
    ),
    "border": (
        "Athens, Boros, Dyton, Ezra, Greenleaf, Harvest, Hera, Higgins' Moon, Jiangyin, Kerry, "
        "New Melbourne, Paquin, Regina, Silverhold, St. Albans, Three Hills, Triumph, Whitefall"
    ),
    "rim": (
        "Aberdeen, Beaumonde, Beylix, Deadwood, Haven, Highgate, Lilac, Muir, New Kasmir, "
        "Newhall, Salisbury, Verbena, Whittier"
    ),
}
STARTING_WORLDS = {
    name: region for region, names in WORLD_NAMES_BY_REGION.items() for name in names.split(", ")
}


def get_region_distance(first: str, second: str) -> int:
    order = list(REGIONS)
    return abs(order.index(first) - order.index(second))
