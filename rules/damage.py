"""Ship damage grades and repairs."""

SHIP_SKILLS = ("piloting", "gunnery", "repair", "astrogation")
DAMAGE_GRADES = {"minor": "Minor", "major": "Major"}
# The damage grades that each spend repairs.
GRADES_BY_REPAIR = {"minor_repairs": ("minor",), "major_repairs": ("minor", "major")}
